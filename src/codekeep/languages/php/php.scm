(comment) @comment
(namespace_definition name: (_) !body) @statement
(namespace_definition name: (_) @name body: (_) @body) @define.module
[(namespace_use_declaration) (use_declaration) (require_expression) (require_once_expression)
 (include_expression) (include_once_expression)] @statement

(class_declaration name: (_) @name body: (_) @body) @define.class
(trait_declaration name: (_) @name body: (_) @body) @define.class
(interface_declaration name: (_) @name body: (_) @body) @define.interface
(enum_declaration name: (_) @name body: (_) @body) @define.enum
(anonymous_class body: (_) @body (#set! name "anonymous") (#set! traits "unnamed")) @define.class
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @define.function
(method_declaration name: (_) @name return_type: (_)? @type body: (_)? @body) @define.method
(property_declaration type: (_)? @type (property_element name: (_) @name) @define.variable) @extent
(const_declaration (const_element . (name) @name . (_) @value) @define.variable) @extent
(enum_case name: (_) @name) @define.variable
(function_call_expression function: (name) @_runner
  arguments: (arguments . (argument [(string) (encapsed_string)] @name) . (argument [(anonymous_function) (arrow_function)] @function))
  (#match? @_runner "^(describe|it|test)$") (#set! traits "test unnamed")) @define.function

(arrow_function return_type: (_)? @type body: (_) @body) @lambda
(anonymous_function return_type: (_)? @type) @lambda

[(formal_parameters) (declaration_list)] @statement
((comment) @statement (#match? @statement "@var .*[$]"))
(assignment_expression left: [(variable_name) (list_literal) (member_access_expression)] @name right: (_) @value) @local
(foreach_statement . (_) @iterable . [(variable_name) (pair) (by_ref) (list_literal)] @name) @local
(catch_clause type: (_) @type name: (_) @name) @local
(binary_expression left: (variable_name) operator: "instanceof") @statement
(return_statement (_) @return)

(function_call_expression function: (_) @callee) @call
(member_call_expression name: (name) @callee) @call
(nullsafe_member_call_expression name: (name) @callee) @call
(scoped_call_expression name: (name) @callee) @call
(object_creation_expression [(name) (qualified_name) (relative_name)] @callee) @call
[(member_access_expression) (nullsafe_member_access_expression) (scoped_property_access_expression)
 (class_constant_access_expression) (primary_expression/name)] @use
(array_creation_expression . (array_element_initializer . (_) .) . (array_element_initializer . (string) .) .) @use
(named_type) @use.type
(attribute . (_) @use.type)
(class_constant_access_expression . [(name) (qualified_name)] @use.type)
(scoped_call_expression scope: [(name) (qualified_name)] @use.type)
(binary_expression operator: "instanceof" right: [(name) (qualified_name)] @use.type)
(scoped_property_access_expression scope: [(name) (qualified_name)] @use.type)
[(use_declaration [(name) (qualified_name)] @use.type) (base_clause (_) @use.type)
 (class_interface_clause (_) @use.type)]

(assignment_expression left: [(member_access_expression) (scoped_property_access_expression)] @use.write)
(augmented_assignment_expression left: [(member_access_expression) (scoped_property_access_expression)] @use.write)
(assignment_expression left: (subscript_expression . [(member_access_expression) (scoped_property_access_expression)] @use.write))
(update_expression [(member_access_expression) (scoped_property_access_expression)] @use.write)
[(unset_statement (member_access_expression) @use.write) (list_literal (member_access_expression) @use.write)]
(object_creation_expression (arguments (argument name: (_)) @statement))

; Eloquent is told which relations to load.
(member_call_expression object: (_) @value name: (name) @_word arguments: (arguments (argument [
  (string (string_content) @key) (array_creation_expression (array_element_initializer . (string (string_content) @key)))]))
  (#match? @_word "^((with|load)(Count|Missing|Exists)?|(orW|w)here(Has|DoesntHave|Relation))$"))
(scoped_call_expression scope: (name) @type name: (name) @_word arguments: (arguments (argument [
  (string (string_content) @key) (array_creation_expression (array_element_initializer . (string (string_content) @key)))]))
  (#match? @_word "^(with(Count|Exists)?|where(Has|DoesntHave|Relation))$"))

; A test double is told a method's name.
(member_call_expression object: (_) @value name: (name) @_word
  arguments: (arguments . (argument [(string (string_content) @key) (encapsed_string . (string_content) @key .)]))
  (#match? @_word "^(expects|allows|method|should(Not)?(Receive|HaveReceived))$"))
(member_call_expression object: (member_call_expression object: (_) @value name: (name) @_first) name: (name) @_word
  arguments: (arguments . (argument (string (string_content) @key)))
  (#eq? @_first "expects") (#eq? @_word "method"))
(scoped_call_expression scope: (_) @type name: (name) @_word arguments: (arguments . (argument (string (string_content) @key)))
  (#match? @_word "^(expects|should(Not)?Receive)$"))
