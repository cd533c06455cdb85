[(line_comment) (multiline_comment)] @comment
(package_header (identifier) @package)
[(source_file) (import_header)] @statement

(class_declaration "interface" (type_identifier) @name) @define.interface
(class_declaration "enum" (type_identifier) @name) @define.enum
(class_declaration (type_identifier) @name [(class_body) (enum_class_body)]? @body) @define.class
(object_declaration (type_identifier) @name (class_body)? @body) @define.class
(object_literal (#set! name "anonymous") (#set! traits "unnamed")) @define.class
(companion_object (type_identifier) @name) @statement
(type_alias (type_identifier) @name (_) @type .) @define.type
(enum_entry (simple_identifier) @name (class_body) @body) @define.class
(enum_entry (simple_identifier) @name) @define.variable
(function_declaration (simple_identifier) @name (function_body)? @body) @define.function
; Its parameters may be properties of the class, so the constructor's own scope ends at once.
(primary_constructor "(" @define.method (#set! traits "constructor")) @extent
(secondary_constructor "constructor" @name (statements)? @body (#set! traits "constructor")) @define.method
(class_parameter (binding_pattern_kind) (simple_identifier) @name . (_) @type (#set! traits "parameter")) @define.variable
(class_parameter (simple_identifier) @name . [(user_type) (nullable_type) (function_type)] @type (#set! traits "parameter")) @field
(property_declaration [(variable_declaration) (multi_variable_declaration)] @name "=" . (_) @value) @define.variable
(property_declaration (variable_declaration) @name (property_delegate) @value) @define.variable
(property_declaration (variable_declaration) @name . (getter) @value) @define.variable
(property_declaration (variable_declaration) @name .) @define.variable
(property_declaration (variable_declaration) @name . [(setter) (type_constraints) (line_comment) (multiline_comment)]) @define.variable
(call_expression (simple_identifier) @_runner
  (call_suffix (value_arguments . (value_argument (string_literal) @name)) (annotated_lambda (lambda_literal) @function))
  (#match? @_runner "^[fx]?(describe|context|it|test|should|expect|feature|scenario|[Gg]iven|When|[Tt]hen)$")
  (#set! traits "test unnamed")) @define.function
(call_expression . (string_literal) @name (call_suffix (annotated_lambda (lambda_literal) @function))
  (#set! traits "test unnamed")) @define.function

[(lambda_literal) (anonymous_function) (getter) (setter)] @lambda
[(statements) (for_statement) (when_expression) (catch_block)] @scope

(type_parameter (type_identifier) @name (user_type)? @base) @generic
(type_constraint (type_identifier) @name (user_type) @base) @generic.bound
[(function_value_parameters) (lambda_literal) (getter) (setter) (function_body)] @statement
(for_statement [(variable_declaration) (multi_variable_declaration)] @name . (_) @iterable) @local
(when_subject (variable_declaration) @name . (_) @value) @local
(catch_block (simple_identifier) @name . (_) @type) @local
[(check_expression) (type_test)] @statement
(statements (as_expression) @statement)

(call_expression . (_) @callee) @call
(infix_expression . (_) . (simple_identifier) @callee . (_) .) @call
(constructor_delegation_call ["this" "super"] @callee) @call
(delegation_specifier (constructor_invocation (user_type) @callee) @call)
[(navigation_expression) (callable_reference) (interpolated_identifier)] @use
(value_argument (simple_identifier) @use .)
(property_declaration (simple_identifier) @use)
(directly_assignable_expression) @use.write
(postfix_expression [(simple_identifier) (navigation_expression)] @use.write ["++" "--"])
(prefix_expression ["++" "--"] [(simple_identifier) (navigation_expression)] @use.write)
(call_expression . [(simple_identifier) (navigation_expression)] @callee
  (call_suffix (value_arguments (value_argument . (simple_identifier) @key.write "="))))
(call_expression . (navigation_expression . (_) @value (navigation_suffix (simple_identifier) @_copy))
  (call_suffix (value_arguments (value_argument . (simple_identifier) @key.write "=")))
  (#eq? @_copy "copy"))
(constructor_invocation (user_type) @callee (value_arguments (value_argument . (simple_identifier) @key.write "=")))
(infix_expression . (simple_identifier) @use)
(infix_expression (simple_identifier) @use .)
(class_parameter "=" . (simple_identifier) @use)
(function_value_parameters "=" . (simple_identifier) @use)
[(assignment (simple_identifier) @use) (jump_expression (simple_identifier) @use)
 (statements (simple_identifier) @use) (function_body (simple_identifier) @use)
 (control_structure_body (simple_identifier) @use) (when_condition (simple_identifier) @use)
 (when_subject (simple_identifier) @use) (if_expression (simple_identifier) @use)
 (for_statement (simple_identifier) @use) (interpolated_expression (simple_identifier) @use)
 (equality_expression (simple_identifier) @use) (comparison_expression (simple_identifier) @use)
 (additive_expression (simple_identifier) @use) (multiplicative_expression (simple_identifier) @use)
 (conjunction_expression (simple_identifier) @use) (disjunction_expression (simple_identifier) @use)
 (elvis_expression (simple_identifier) @use) (check_expression (simple_identifier) @use)
 (prefix_expression (simple_identifier) @use) (postfix_expression (simple_identifier) @use)
 (indexing_expression (simple_identifier) @use) (indexing_suffix (simple_identifier) @use)
 (range_expression (simple_identifier) @use) (range_test (simple_identifier) @use)
 (as_expression (simple_identifier) @use) (parenthesized_expression (simple_identifier) @use)
 (spread_expression (simple_identifier) @use) (collection_literal (simple_identifier) @use)
 (while_statement (simple_identifier) @use) (do_while_statement (simple_identifier) @use)
 (property_delegate (simple_identifier) @use) (explicit_delegation (simple_identifier) @use)]
[(user_type) (callable_reference)] @statement
(navigation_expression . (navigation_expression) @statement (navigation_suffix "class"))
(this_expression (type_identifier) @use.type)
