(field_initializer field: (_) @key value: (_) @value) @entry
(shorthand_field_initializer (identifier) @key @value) @entry
(base_field_initializer) @spread
(attribute_item) @aside
(struct_expression name: (_) @type body: (_) @literal)
(await_expression (call_expression) @awaited)
(expression_statement (call_expression) @discarded)
(let_declaration pattern: (tuple_pattern) @names value: (call_expression) @unpacked
  (#not-match? @names "[.][.]"))

(field_declaration name: (_) @note.required)
; It may be left out of this build.
((attribute_item) @_attribute . (_ name: (_) @note.optional) (#match? @_attribute "^#.cfg[(]"))
(_ name: (_) @note.static parameters: (_) @_list (#not-match? @_list "^[(][^,:]*self\\b"))

(arguments (reference_expression . (mutable_specifier)) @lent.mutable)
((arguments (reference_expression) @lent.shared) (#not-match? @lent.shared "^&\\s*mut\\b"))
(call_expression function: (field_expression value: [(self) (field_expression value: (self))])) @on_self
(_ name: (_) @note.changes parameters: (_ (self_parameter "&" (mutable_specifier))))
(_ name: (_) @note.reads parameters: (_ (self_parameter "&") @_self) (#not-match? @_self "mut"))
