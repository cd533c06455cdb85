(comment) @comment
(decorated_definition definition: (_) @inner) @wrapper

(class_definition name: (_) @name body: (_) @body) @define.class
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @define.function
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)]) right: (_) @type) @define.type
(function_definition type_parameters: (_ (type [(identifier) @name (constrained_type (type (identifier) @name) (type) @base)]) @generic))
(class_definition type_parameters: (_ (type [(identifier) @name (constrained_type (type (identifier) @name) (type) @base)]) @generic))

(parameters (identifier) @name @parameter)
(lambda_parameters (identifier) @name @parameter)
(typed_parameter . (identifier) @name type: (_) @type) @parameter
(default_parameter name: (_) @name value: (_) @value) @parameter
(typed_default_parameter name: (_) @name type: (_) @type) @parameter.optional
(parameters (list_splat_pattern (identifier) @name) @parameter.rest)
(lambda_parameters (list_splat_pattern (identifier) @name) @parameter.rest)
(typed_parameter . (list_splat_pattern (identifier) @name) type: (_) @type) @parameter.rest
(parameters (dictionary_splat_pattern (identifier) @name) @parameter.keywords)
(lambda_parameters (dictionary_splat_pattern (identifier) @name) @parameter.keywords)
(typed_parameter . (dictionary_splat_pattern (identifier) @name) type: (_) @type) @parameter.keywords
[(keyword_separator) (positional_separator)] @statement

(lambda body: (_) @body) @lambda
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope

(assignment left: (_) @name type: (_)? @type right: (_)? @value) @define.variable
(named_expression name: (_) @name value: (_) @value) @local
(for_statement left: (_) @name right: (_) @iterable) @local
(for_in_clause left: (_) @name right: (_) @iterable) @local
(as_pattern alias: (as_pattern_target (_) @name)) @value @local
(case_clause (case_pattern (as_pattern (case_pattern (class_pattern (dotted_name) @type)) (identifier) @name)) consequence: (_) @within) @local
(case_pattern (dotted_name . (identifier) @name .)) @local
(return_statement (_) @return)
(yield (_) @return)

[(module) (import_statement) (import_from_statement) (global_statement) (nonlocal_statement)] @statement
(assert_statement . (call function: (identifier) @_test (#eq? @_test "isinstance"))) @statement
(if_statement condition: [(call) (not_operator) (boolean_operator)]) @statement
(module (if_statement condition: [(comparison_operator) (identifier) (attribute) (parenthesized_expression)]) @statement)
(elif_clause condition: [(call) (boolean_operator)]) @statement

(call function: (_) @callee) @call
(primary_expression/identifier) @use
(primary_expression/attribute) @use
(augmented_assignment left: (attribute) @use.write)
(assignment left: (attribute) @use.write)
(pattern_list (attribute) @use.write)
(tuple_pattern (attribute) @use.write)
(for_statement left: (attribute) @use.write)
(delete_statement (attribute) @use.write)
((call function: [(identifier) (attribute)] @callee arguments: (argument_list (keyword_argument name: (_) @key.write)))
  (#match? @callee "(^|[.])(_?[A-Z][^.]*|cls)$"))
(type [(identifier) (attribute) (string)] @use.type)
(generic_type (identifier) @use.type)
(class_pattern (dotted_name) @use.type)
(class_pattern (dotted_name) @type (case_pattern (keyword_pattern . (identifier) @key)))
(case_pattern (dotted_name (identifier) (identifier)) @use)
(union_pattern (dotted_name (identifier) (identifier)) @use)
(keyword_pattern (dotted_name (identifier) (identifier)) @use)
