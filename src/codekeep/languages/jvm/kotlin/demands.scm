(class_declaration (modifiers (_) @_word) (type_identifier) @note.abstract (#any-of? @_word "abstract" "sealed"))
(function_declaration (modifiers (_) @_word) (simple_identifier) @note.abstract (#eq? @_word "abstract"))
(_ (type_identifier) @note.open (delegation_specifier (explicit_delegation)))
(class_declaration "interface" (class_body (property_declaration
  (variable_declaration (simple_identifier) @note.required) .) @_property)
  (#not-match? @_property "get[(]"))

(function_declaration (simple_identifier) @note.nullable (function_value_parameters) . (nullable_type))
(_ (simple_identifier) @note.nullable . (nullable_type))
(navigation_expression . [(simple_identifier) (call_expression) (navigation_expression)] @dereferenced
  (navigation_suffix (simple_identifier) @member) @_suffix
  (#match? @_suffix "^\\s*[.]")
  (#not-match? @member "^(let|also|run|apply|take(If|Unless)|toString|equals|hashCode|plus)$")
  (#not-match? @member "^(orEmpty|isNullOr|toBoolean|contentEquals|should|assert)"))
(property_declaration (variable_declaration . (simple_identifier) @held .) (call_expression) @origin)
