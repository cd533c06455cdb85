(comment) @comment

(function_definition type: (_)? @type declarator: (_) @name body: (_) @body) @define.function
(struct_specifier name: (_) @name body: (_) @body) @define.class
(union_specifier name: (_) @name body: (_) @body) @define.class
(enum_specifier name: (_) @name body: (_) @body) @define.enum
(type_definition type: [(struct_specifier !name body: (_) @body) (union_specifier !name body: (_) @body)] @define.class
  . declarator: (type_identifier) @name) @extent
(type_definition type: (enum_specifier !name body: (_) @body) @define.enum . declarator: (type_identifier) @name) @extent
(type_definition type: (_) @type declarator: (_) @name @define.type) @extent
(enumerator name: (_) @name) @define.variable
(declaration type: (_)? @type declarator: (_) @name) @define.variable
(field_declaration type: (_)? @type declarator: (_) @name) @define.member

[(compound_statement) (abstract_function_declarator)] @scope
(function_declarator declarator: (parenthesized_declarator)) @scope

(call_expression function: (_) @callee) @call
(ERROR) @statement
(expression/identifier) @use
(field_expression) @use
(assignment_expression left: [(identifier) (field_expression)] @use.write)
(update_expression argument: [(identifier) (field_expression)] @use.write)
(initializer_list (initializer_pair . (field_designator (_) @key.write))) @value
(initializer_pair [(field_designator) (subscript_designator)] @value . (field_designator (_) @key.write))
(offsetof_expression type: (_) @type member: (_) @key)
(type_identifier) @use.type
