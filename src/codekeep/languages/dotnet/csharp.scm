[(comment) (documentation_comment)] @comment
(file_scoped_namespace_declaration name: (_) @package)
(namespace_declaration name: (_) @name body: (_) @body) @define.module
(using_directive "global" @name) @define.variable
(using_directive) @statement

(class_declaration name: (_) @name body: (_)? @body) @define.class
(struct_declaration name: (_) @name body: (_)? @body) @define.class
(record_declaration name: (_) @name body: (_)? @body) @define.class
(interface_declaration name: (_) @name body: (_)? @body) @define.interface
(enum_declaration name: (_) @name body: (_)? @body) @define.enum
(delegate_declaration name: (_) @name) @define.type
(enum_member_declaration name: (_) @name) @define.variable
(method_declaration returns: (_) @type name: (_) @name body: (_)? @body) @define.method
(local_function_statement type: (_) @type name: (_) @name body: (_)? @body) @define.function
(constructor_declaration name: (_) @name body: (_)? @body (#set! traits "constructor")) @define.method
(destructor_declaration name: (_) @name body: (_)? @body (#set! name "Finalize") (#set! traits "override")) @define.method
(operator_declaration type: (_) @type operator: _ @name body: (_)? @body) @define.method
(conversion_operator_declaration "operator" @name type: (_) @type body: (_)? @body) @define.method
(indexer_declaration type: (_) @type "this" @name [(accessor_list) (arrow_expression_clause)] @body (#set! name "Item")) @define.method
(property_declaration type: (_) @type name: (_) @name . [(accessor_list) (arrow_expression_clause)] @body (#set! traits "property")) @define.method
(event_declaration type: (_) @type name: (_) @name (#set! traits "property")) @define.method
(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name) @define.variable)) @extent
(event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name) @define.variable)) @extent
(record_declaration (parameter_list (parameter type: (_) @type name: (_) @name (#set! traits "parameter")) @define.variable))
(class_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @field))
(struct_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @field))

(lambda_expression body: (_) @body) @lambda
(anonymous_method_expression) @lambda
[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement) (switch_section)
 (switch_expression_arm) (query_expression)] @scope

(type_parameter name: (_) @name) @generic
(type_parameter_constraints_clause . (identifier) @name (type_parameter_constraint type: (_) @base)) @generic.bound
[(parameter_list) (bracketed_parameter_list)] @statement
(accessor_declaration name: ["set" "init" "add" "remove"] body: (_)) @statement
(lambda_expression parameters: (parameter_list (parameter !type name: (_) @name) @parameter))
(implicit_parameter) @name @parameter
(local_declaration_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @name (_)? @value .) @local))
(using_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @name (_)? @value .) @local))
(for_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @name (_)? @value .) @local))
(fixed_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @name) @local))
(foreach_statement type: (_)? @type left: (_) @name right: (_) @iterable) @local
(assignment_expression left: [(declaration_expression) (tuple_expression)] @name right: (_) @value) @local
(argument (declaration_expression type: (_) @type name: (_) @name) @value @local)
(catch_declaration type: (_) @type name: (_) @name) @local
(declaration_pattern name: (_) @name) @value @local
(recursive_pattern name: (_) @name) @value @local
(from_clause name: (_) @name "in" (_) @iterable) @local
(join_clause name: (_) @name "in" . (_) @iterable) @local
(let_clause (identifier) @name "=" (_) @value) @local
(lambda_expression body: (block (return_statement (_) @return)))

(invocation_expression function: (_) @callee) @call
(object_creation_expression type: (_) @callee) @call
(implicit_object_creation_expression "new" @callee) @call
(constructor_initializer ["base" "this"] @callee) @call
(assignment_expression left: [(identifier) (member_access_expression)] @use.write)
(assignment_expression left: (conditional_access_expression (member_binding_expression) @use.write))
(assignment_expression left: (tuple_expression (argument [(identifier) (member_access_expression)] @use.write)))
(postfix_unary_expression [(identifier) (member_access_expression)] @use.write ["++" "--"])
(prefix_unary_expression ["++" "--"] [(identifier) (member_access_expression)] @use.write)
(argument ["out" "ref"] [(identifier) (member_access_expression)] @use.write)
(object_creation_expression type: (_) @callee arguments: (_ (argument name: (_) @key.write)))
[(initializer_expression) (with_initializer) (subpattern)] @statement
(initializer_expression (assignment_expression left: (identifier) @ignore.name))
(with_initializer . (identifier) @ignore.name)
(subpattern . [(identifier) (member_access_expression)] @ignore.name)
(anonymous_object_creation_expression (identifier) @ignore.name . "=")
; The grammar takes the constant in `state is State.Done` for a type.
(is_expression right: (qualified_name qualifier: (_) @value name: (identifier) @key))
(lvalue_expression/identifier) @use
[(member_access_expression) (member_binding_expression)] @use
[(type/identifier) (type/qualified_name)] @use.type
(generic_name (identifier) @use.type)
[(nullable_type [(identifier) (qualified_name)] @use.type) (array_type [(identifier) (qualified_name)] @use.type)]
(attribute) @statement
