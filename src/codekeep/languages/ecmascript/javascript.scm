(field_definition property: (_) @name value: [(arrow_function) (function_expression)] @function) @define.method
(field_definition property: (_) @name value: (_)? @value) @define.variable
(variable_declarator name: (_) @name value: (_)? @value) @define.variable
(formal_parameters [(identifier) (object_pattern) (array_pattern)] @name @parameter)
(formal_parameters (assignment_pattern left: (_) @name right: (_) @value) @parameter)
(formal_parameters (rest_pattern (_) @name) @parameter.rest)

(assignment_expression left: (_ object: (this) index: (identifier)) @name right: (_) @value) @assign
(binary_expression left: (_ left: (identifier) @name "instanceof" right: (_) @type) "&&" right: (_) @within) @local
(primary_expression/identifier) @use
(primary_expression/member_expression) @use
((comment) @statement (#match? @statement "@(type|import)"))
