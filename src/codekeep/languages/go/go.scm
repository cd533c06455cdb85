(comment) @comment
(package_clause) @statement
(import_spec) @statement
(type_declaration . (_) @inner .) @wrapper
(var_declaration . (_) @inner .) @wrapper
(const_declaration . (_) @inner .) @wrapper

(function_declaration name: (_) @name result: (_)? @type body: (_)? @body) @define.function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name result: (_)? @type body: (_)? @body) @define.method
(method_elem name: (_) @name result: (_)? @type (#set! traits "declaration")) @define.method
(type_spec name: (_) @name type: (struct_type)) @define.class
(type_spec name: (_) @name type: (interface_type)) @define.interface
(type_spec name: (_) @name) @define.type
[(slice_type element: (struct_type) @define.class) (map_type value: (struct_type) @define.class)
 (composite_literal type: (struct_type) @define.class) (var_spec type: (struct_type) @define.class)]
(type_alias name: (_) @name type: (_) @type) @define.type
(field_declaration name: (_) @name type: (_) @type) @define.member
(field_declaration !name type: [(type_identifier) @name (qualified_type name: (_) @name)
  (generic_type type: [(type_identifier) @name (qualified_type name: (_) @name)])] @type) @define.member
(var_spec name: (identifier) @name type: (_)? @type value: (_)? @value) @define.variable
(const_spec name: (identifier) @name type: (_)? @type value: (_)? @value) @define.variable

(func_literal result: (_)? @type) @lambda
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (type_case) (default_case) (communication_case) (function_type)] @scope

(type_parameter_declaration name: (_) @name type: (_) @base) @generic
(method_declaration receiver: (_ (_ type: [
  (generic_type (type_arguments (_ (type_identifier) @name @generic)))
  (pointer_type (generic_type (type_arguments (_ (type_identifier) @name @generic))))])))
(parameter_list) @statement
(short_var_declaration left: (_) @name right: (_) @value) @local
(receive_statement left: (_) @name right: (_) @value) @local
(range_clause) @statement
(type_switch_statement alias: (_) @name value: (_) @value) @local
(type_switch_statement alias: (_) @name (type_case . type: (_) @type) @within) @local

(call_expression function: (_) @callee) @call
(type_conversion_expression type: (generic_type type: (_) @callee)) @call
(_expression/selector_expression) @use
; A path stops at an assertion, so what stands before one is not among its receivers.
(type_assertion_expression operand: (selector_expression operand: (_) @value field: (_) @key))
; A name that is a literal's key is a value only in a map or an array.
(composite_literal type: [(map_type) (slice_type) (array_type) (implicit_length_array_type)]
  body: (_ (keyed_element . (literal_element (identifier) @use))))
(keyed_element value: (literal_element (identifier) @use))
(literal_value (literal_element (identifier) @use))
(argument_list (identifier) @use)
(variadic_argument (identifier) @use)
(return_statement (expression_list (identifier) @use))
(short_var_declaration right: (expression_list (identifier) @use))
(assignment_statement right: (expression_list (identifier) @use))
(var_spec value: (expression_list (identifier) @use))
(const_spec value: (expression_list (identifier) @use))
(expression_case value: (expression_list (identifier) @use))
(range_clause left: (expression_list (identifier) @use.write) "=")
(receive_statement left: (expression_list (identifier) @use.write) "=")
(binary_expression (identifier) @use)
(index_expression (identifier) @use)
(unary_expression (identifier) @use)
(slice_expression (identifier) @use)
(send_statement (identifier) @use)
(range_clause right: (identifier) @use)
(if_statement condition: (identifier) @use)
(expression_switch_statement value: (identifier) @use)
(array_type length: (_) @use)
(parenthesized_expression (identifier) @use)
(type_assertion_expression operand: (identifier) @use)
(for_statement (identifier) @use)
(assignment_statement left: (expression_list [(identifier) (selector_expression)] @use.write))
(inc_statement [(identifier) (selector_expression)] @use.write)
(dec_statement [(identifier) (selector_expression)] @use.write)
(literal_value (keyed_element . (literal_element (identifier) @key.write))) @value
[(type_identifier) (qualified_type)] @use.type
