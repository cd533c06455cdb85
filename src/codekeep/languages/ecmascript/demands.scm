(spread_element) @spread
(await_expression (call_expression) @awaited)
(expression_statement (call_expression) @discarded)
(shorthand_property_identifier_pattern) @taken
[(primary_expression/identifier) (shorthand_property_identifier)] @named
