; Compiling a pattern takes milliseconds for each named node that has children, in every parser. So an
; inner node is `_` wherever its fields tell what it is.

(comment) @comment
(decorator) @decorator
(export_statement declaration: (_) @inner) @wrapper
(export_statement value: (_) @inner) @wrapper
(lexical_declaration . (variable_declarator) @inner .) @wrapper
(variable_declaration . (variable_declarator) @inner .) @wrapper

(function_declaration name: (_) @name body: (_) @body) @define.function
(generator_function_declaration name: (_) @name body: (_) @body) @define.function
(class_declaration name: (_) @name body: (_) @body) @define.class
(method_definition name: (_) @name body: (_) @body) @define.method
(variable_declarator name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)] @function) @define.function
(variable_declarator name: (identifier) @name
  value: (_ function: (_) @_wrapper arguments: (_ . [(arrow_function) (function_expression)] @function))
  (#match? @_wrapper "^(React[.])?(memo|forwardRef|useCallback|observer)$")) @define.function
(variable_declarator name: (identifier) @name
  value: (_ function: (_) @_wrapper
    arguments: (_ . (_ function: (_) @_inner arguments: (_ . [(arrow_function) (function_expression)] @function))))
  (#match? @_wrapper "^(React[.])?(memo|observer)$")
  (#match? @_inner "^(React[.])?forwardRef$")) @define.function
(variable_declarator name: (identifier) @name value: (class) @function) @define.class
(pair key: [(property_identifier) (string)] @name
  value: [(arrow_function) (function_expression) (generator_function)] @function) @define.method
(assignment_expression left: (_ property: (_) @name)
  right: [(arrow_function) (function_expression) (generator_function)] @function) @define.function
(assignment_expression left: (_ property: (_) @name) right: (class) @function) @define.class
(export_statement value: [(arrow_function) (function_expression) (generator_function)] @define.function
  (#set! name "default"))
(export_statement value: (_ function: (_) @_wrapper
    arguments: (_ . [(arrow_function) (function_expression)] @function)) @define.function
  (#match? @_wrapper "^(React[.])?(memo|forwardRef|observer)$") (#set! name "default"))
(export_statement value: (class) @define.class (#set! name "default"))
(function_expression name: (_) @name) @define.function
(class name: (_) @name) @define.class

(call_expression function: [(identifier) (member_expression) (call_expression)] @_runner
  arguments: (_ . [(string) (template_string)] @name [(arrow_function) (function_expression)] @function)
  (#match? @_runner "^[fx]?(describe|it|test|suite|context|specify)($|[.])")
  (#set! traits "test unnamed")) @define.function

(arrow_function body: (_) @body) @lambda
[(function_expression) (generator_function)] @lambda.unbound
[(statement_block) (for_statement) (for_in_statement) (catch_clause)] @scope

(arrow_function parameter: (_) @name @parameter)
(for_in_statement left: (_) @name "of" right: (_) @iterable) @local
(for_in_statement left: (_) @name "in") @local
(catch_clause parameter: (_) @name) @local
(assignment_expression left: [(identifier) (member_expression)] @name right: (_) @value) @assign
(return_statement (_) @return)
(if_statement condition: (_ (_ left: (identifier) @name "instanceof" right: (_) @type))
  consequence: (_) @within) @local

[(import_statement) (export_statement)] @statement
(program (expression_statement (assignment_expression) @statement))
(call_expression function: [(import) (identifier)] @_loader arguments: (_ . (string))
  (#any-of? @_loader "require" "import")) @statement

(call_expression function: (_) @callee) @call
(new_expression constructor: (_) @callee) @call
(shorthand_property_identifier) @use
(assignment_expression left: [(identifier) (member_expression)] @use.write
  (#not-match? @use.write "^(module[.])?exports([.]|$)"))
(augmented_assignment_expression left: [(identifier) (member_expression)] @use.write)
(update_expression argument: [(identifier) (member_expression)] @use.write)
(array_pattern (member_expression) @use.write)
(pair_pattern value: (member_expression) @use.write)
(unary_expression "delete" argument: (member_expression) @use.write)
(arguments (string) @statement)
(subscript_expression object: (_) @value index: (string) @key)
(object [
  (pair key: [(property_identifier) (string)] @key.write)
  (shorthand_property_identifier) @key.write
  (_ name: (property_identifier) @key.write)]) @expected
(decorator [(identifier) (member_expression)] @use)

(program (if_statement condition: (_) @_guard consequence: (_) @region.as_program
  (#match? @_guard "require[.]main|import[.]meta[.]main")))
(call_expression function: (import)) @region.later
