[(line_comment) (block_comment)] @comment
(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration) @statement

(class_declaration name: (_) @name body: (_) @body) @define.class
(record_declaration name: (_) @name body: (_) @body) @define.class
(interface_declaration name: (_) @name body: (_) @body) @define.interface
(annotation_type_declaration name: (_) @name body: (_) @body) @define.interface
(enum_declaration name: (_) @name body: (_) @body) @define.enum
(enum_constant name: (_) @name body: (_) @body) @define.class
(enum_constant name: (_) @name) @define.variable
(object_creation_expression type: (_) @base (class_body) @define.class
  (#set! name "anonymous") (#set! traits "unnamed"))
(method_declaration type: (_) @type name: (_) @name body: (_)? @body) @define.method
(annotation_type_element_declaration type: (_) @type name: (_) @name) @define.method
(constructor_declaration name: (_) @name body: (_) @body (#set! traits "constructor")) @define.method
(compact_constructor_declaration name: (_) @name body: (_) @body (#set! traits "constructor variadic")) @define.method
(record_declaration parameters: (_ (formal_parameter type: (_) @type name: (_) @name) @define.member))
(field_declaration type: (_) @type declarator: (_ name: (_) @name value: (_)? @value) @define.variable) @extent
(constant_declaration type: (_) @type declarator: (_ name: (_) @name value: (_)? @value) @define.variable) @extent

(lambda_expression body: (_) @body) @lambda
[(block) (constructor_body) (for_statement) (enhanced_for_statement) (catch_clause)
 (try_with_resources_statement) (switch_block)] @scope

(type_parameter (type_identifier) @name (type_bound (_)+ @base)?) @generic
(method_declaration parameters: (_ (formal_parameter type: (_) @type name: (_) @name) @parameter))
(constructor_declaration parameters: (_ (formal_parameter type: (_) @type name: (_) @name) @parameter))
(lambda_expression parameters: (_ (formal_parameter type: (_) @type name: (_) @name) @parameter))
(spread_parameter (_) @type . (variable_declarator name: (_) @name)) @parameter.rest
(lambda_expression parameters: (identifier) @name @parameter)
(inferred_parameters (identifier) @name @parameter)
(local_variable_declaration type: (_) @type declarator: (_ name: (_) @name value: (_)? @value) @local)
(resource type: (_) @type name: (_) @name value: (_) @value) @local
(enhanced_for_statement type: (_) @type name: (_) @name value: (_) @iterable) @local
(catch_formal_parameter (catch_type) @type name: (_) @name) @local
(instanceof_expression right: (_) @type name: (_) @name) @local
(type_pattern (_) @type . (identifier) @name) @local
(record_pattern_component (_) @type . (identifier) @name) @local
(lambda_expression body: (block (return_statement (_) @return)))

(method_invocation name: (_) @callee) @call
(object_creation_expression type: (_) @callee) @call
(explicit_constructor_invocation constructor: (_) @callee) @call
(enum_constant name: (_) @callee arguments: (_)) @call
(assignment_expression left: [(identifier) (field_access)] @use.write)
(update_expression [(identifier) (field_access)] @use.write)
(switch_expression condition: (_) @value body: (_ (_ (switch_label (identifier) @key))))
(annotation name: (_) @type arguments: (_ (element_value_pair key: (_) @key)))
(primary_expression/identifier) @use
[(field_access) (method_reference)] @use
[(field_access object: (method_invocation)) (method_reference . (method_invocation))] @statement
[(type_identifier) (scoped_type_identifier)] @use.type
(marker_annotation name: (_) @use.type)
(annotation name: (_) @use.type)
