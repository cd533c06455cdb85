(ambient_declaration (_) @inner) @wrapper

(abstract_class_declaration name: (_) @name body: (_) @body) @define.class
(interface_declaration name: (_) @name body: (_) @body) @define.interface
(enum_declaration name: (_) @name body: (_) @body) @define.enum
(type_alias_declaration name: (_) @name value: (object_type) @body) @define.interface
(type_alias_declaration name: (_) @name value: (_) @type) @define.type
(internal_module name: (_) @name body: (_) @body) @define.module
(module name: (_) @name body: (_) @body) @define.module
(function_signature name: (_) @name (#set! traits "declaration")) @define.function
(method_signature name: (_) @name (#set! traits "declaration")) @define.method
(abstract_method_signature name: (_) @name (#set! traits "declaration")) @define.method
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)] @function) @define.method
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @define.variable
(variable_declarator name: (_) @name type: (_)? @type value: (_)? @value) @define.variable
(property_signature name: [(property_identifier) (string)] @name type: (_)? @type) @define.type
(enum_body name: (_) @name @define.variable)
(enum_assignment name: (_) @name value: (_) @value) @define.variable

[(function_type) (constructor_type) (call_signature) (construct_signature)] @lambda
(type_parameter name: (_) @name constraint: (constraint (_) @base)?) @generic
(required_parameter pattern: (rest_pattern (_) @name)) @parameter.rest
(required_parameter pattern: [(identifier) (object_pattern) (array_pattern)] @name type: (_)? @type value: (_)? @value) @parameter
(optional_parameter pattern: (_) @name type: (_)? @type) @parameter.optional
(required_parameter [(accessibility_modifier) "readonly"] pattern: (_) @name type: (_)? @type value: (_)? @value) @field
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (_) @name type: (_)? @type) @field
(required_parameter pattern: (this) @name type: (_) @type) @local

; In this grammar a receiver is no `expression`, so `a.b.c` is one match and not three.
[(expression/member_expression) @use (subscript_expression object: (member_expression) @use)]
[(expression/identifier) @use (subscript_expression object: (identifier) @use)]
[(type_identifier) (nested_type_identifier)] @use.type
(type_query [(identifier) (member_expression)] @use)
(lookup_type . (_) @type (literal_type (string) @key))
(generic_type name: (_) @_utility (#any-of? @_utility "Pick" "Omit")) @statement
(type_parameter constraint: (_ (index_type_query))) @statement
(call_expression type_arguments: (_ . (literal_type) @statement))
(ambient_declaration "global") @statement

[(import_statement "type") (export_statement "type")] @region.later

(switch_statement value: (_ (_ object: (identifier) property: (_)))) @statement
(if_statement condition: (_ (_ left: (_ object: (identifier) property: (_)) "==="))) @statement
