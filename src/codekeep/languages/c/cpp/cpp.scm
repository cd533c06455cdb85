(template_declaration [(function_definition) (declaration) (class_specifier) (struct_specifier) (alias_declaration)] @inner) @wrapper

(class_specifier name: (_) @name body: (_) @body) @define.class
(namespace_definition name: (_) @name body: (_) @body) @define.module
(alias_declaration name: (_) @name type: (_) @type) @define.type
(function_definition type: (_)? @type declarator: (_) @name !body) @define.function
[(using_declaration) (namespace_alias_definition) (template_declaration)] @statement

(lambda_expression) @lambda
[(for_statement) (for_range_loop) (if_statement) (catch_clause) (template_parameter_list)] @scope
(parameter_declaration type: (_) @type declarator: (_declarator) @name) @parameter
(parameter_declaration declarator: (_abstract_declarator)) @type @parameter
(parameter_declaration type: (_) @type !declarator (#not-eq? @type "void")) @parameter
(optional_parameter_declaration type: (_) @type declarator: (_)? @name) @parameter.optional
(variadic_parameter_declaration type: (_) @type declarator: (_) @name) @parameter.rest
(parameter_list "..." @parameter.rest)
(for_range_loop type: (_) @type declarator: (_) @name right: (_) @iterable) @local
(catch_clause parameters: (_ (parameter_declaration type: (_) @type declarator: (_) @name) @local))
(condition_clause value: (declaration type: (_) @type declarator: (_) @name value: (_) @value) @local)
(lambda_capture_initializer left: (_) @name right: (_) @value) @local
(return_statement (_) @return)

(new_expression type: (_) @callee) @call
(compound_literal_expression type: (_) @callee) @call
(compound_statement (declaration type: [(type_identifier) (qualified_identifier) (template_type)] @callee
  declarator: [(init_declarator declarator: (identifier) value: [(argument_list) (initializer_list)])
               (function_declarator declarator: (identifier))]) @call)
(field_initializer . (_) @callee) @call
(call_expression function: (qualified_identifier name: (template_function name: (_) @_maker
  arguments: (_ . (type_descriptor) @callee) @call)) (#any-of? @_maker "make_unique" "make_shared"))
(field_initializer . (field_identifier) @key.write @value)
(expression/qualified_identifier) @use
(assignment_expression left: (qualified_identifier) @use.write)
(qualified_identifier name: [(type_identifier) (template_type)]) @use.type
