(local_variable_declaration type: (_) @type declarator: (_ !dimensions value: (_) @stored))
(field_declaration type: (_) @type declarator: (_ !dimensions value: (_) @stored))
(assignment_expression left: (_) @value "=" right: (_) @stored)
(if_statement condition: (_) @stored (#set! type "boolean"))
(while_statement condition: (_) @stored (#set! type "boolean"))
(ternary_expression condition: (_) @stored (#set! type "boolean"))
(unary_expression "!" operand: (_) @stored (#set! type "boolean"))
(binary_expression ["&&" "||"] right: (_) @stored (#set! type "boolean"))
(binary_expression left: (_) @stored ["&&" "||"] (#set! type "boolean"))
(binary_expression left: (_) @value operator: ["==" "!=" "<" ">" "<=" ">=" "-" "*" "/"] right: (_) @compared)
(return_statement (_) @returned)

(class_declaration (modifiers "abstract") name: (_) @note.abstract)
(method_declaration (modifiers "abstract") name: (_) @note.abstract)
(record_declaration name: (_) @note.record)
(record_declaration parameters: (_ (formal_parameter name: (_) @note.required)))
(constructor_declaration name: (_) @note.delegates body: (_ (explicit_constructor_invocation)))
(class_declaration (modifiers (_ name: (_) @_lombok)) name: (_) @note.open
  (#match? @_lombok "(Data|Value|Getter|Setter|Builder|ArgsConstructor|With)$"))
(class_declaration name: (_) @note.open body: (_ (field_declaration (modifiers (_ name: (_) @_lombok))))
  (#match? @_lombok "(Getter|Setter|Delegate|With)$"))
(class_declaration (modifiers) @_words name: (_) @note.constructs
  (#not-match? @_words "Data|Value|Builder|ArgsConstructor"))

(_ name: (_) @thrower (throws (_) @caught)) @guarded
(_ body: (_) @guarded (catch_clause (catch_formal_parameter (catch_type (_) @caught))))
(_ resources: (_) @guarded (catch_clause (catch_formal_parameter (catch_type (_) @caught))))
((_ (modifiers (_ name: (_) @_lombok))) @guarded
  (#match? @_lombok "SneakyThrows$") (#set! caught "Throwable"))
; What these may throw is declared elsewhere: by an interface, or by each constructor.
([(lambda_expression) (field_declaration)] @guarded (#set! caught "Throwable"))
(class_body (block) @guarded (#set! caught "Throwable"))
(interface_declaration (modifiers (_ name: (_) @_word)) name: (_) @note.single
  (#eq? @_word "FunctionalInterface"))
