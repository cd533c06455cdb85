(pair key: [(property_identifier) (string)] @key value: (_) @value) @entry
(object (method_definition name: (property_identifier) @key) @entry)
(shorthand_property_identifier) @entry @key @value
(object (_ . (computed_property_name)) @spread)
(object) @literal
; A cast vouches for what is missing.
(as_expression (object) @spread)
; So does another alternative whose type is `any`.
(ternary_expression (object) @spread)
(binary_expression (object) @spread)

(variable_declarator type: (_) @type value: (_) @stored)
(public_field_definition type: (_) @type value: (_) @stored)
(required_parameter type: (_) @type value: (_) @stored)
(assignment_expression left: (member_expression) @value right: (_) @stored)
(binary_expression left: (_) @value operator: ["===" "!==" "<" ">" "<=" ">="] right: (_) @compared)
(return_statement (_) @returned)

(property_signature name: (_) @note.required . (type_annotation))
(property_signature name: (_) @note.optional "?")
(method_signature name: (_) @note.optional "?")
(public_field_definition name: (_) @note.optional "?")
(abstract_class_declaration name: (_) @note.abstract)
(abstract_method_signature name: (_) @note.abstract)
(public_field_definition "abstract" name: (_) @note.abstract)
(_ name: (_) @note.open (_ [(index_signature) (call_signature) (construct_signature)]))
(ambient_declaration (class_declaration name: (_) @note.open))

(_ name: (_) @note.nullable type: (_ (union_type)) @_type (#match? @_type "[|]\\s*(null|undefined)$"))
(_ name: (_) @note.nullable return_type: (_) @_type
  (#match? @_type "^:\\s*([^(]*[|]\\s*(null|undefined)|Promise<[^(]*[|]\\s*(null|undefined)>)$"))
(property_signature name: (_) @note.nullable "?")
(public_field_definition name: (_) @note.nullable "?")
(member_expression object: [(identifier) (call_expression) (member_expression)] @dereferenced "."
  property: (_) @member (#not-match? @member "^(then|catch|finally)$"))
(variable_declarator name: (identifier) @held !type
  value: [(call_expression) @origin (await_expression (call_expression) @origin)])
