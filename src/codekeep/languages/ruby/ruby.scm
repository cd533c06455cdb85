(comment) @comment
(call !receiver method: (identifier) @_word arguments: (_ . (_))
  (#any-of? @_word "require" "require_relative" "load" "include" "extend" "prepend" "helper_method")) @statement

(class name: (_) @name superclass: (superclass (_) @base)? body: (_)? @body (#set! traits "partial")) @define.class
; A module is mixed in as a class is inherited, so it is one.
(module name: (_) @name body: (_)? @body (#set! traits "partial")) @define.class
(assignment left: (constant) @name right: (call receiver: (constant) @_maker method: (identifier) @_word block: (_)? @function)
  (#any-of? @_maker "Class" "Module" "Struct" "Data") (#any-of? @_word "new" "define") (#set! traits "partial")) @define.class
(assignment left: (constant) @name right: (call receiver: (_) @base method: (identifier) @_word
  block: (do_block body: (_ [(method) (singleton_method) (singleton_class)])) @function)
  (#eq? @_word "new") (#set! traits "partial")) @define.class
(method name: (_) @name body: (_)? @body) @define.function
(singleton_method name: (_) @name body: (_)? @body (#set! traits "static")) @define.function
(call !receiver method: (identifier) @_word arguments: (_ (simple_symbol) @name @define.function)
  (#any-of? @_word "attr" "attr_reader" "attr_writer" "attr_accessor")) @extent
(assignment left: (constant) right: (call receiver: (constant) @_maker arguments: (_ (simple_symbol) @name @define.function))
  (#any-of? @_maker "Struct" "Data"))
(superclass (call receiver: (constant) @_maker arguments: (_ (simple_symbol) @name @define.function))
  (#any-of? @_maker "Struct" "Data"))
(call !receiver method: (identifier) @_word arguments: (_ . (simple_symbol) @name @define.function . (simple_symbol))
  (#eq? @_word "alias_method")) @extent
(alias name: (_) @name) @define.function
(call !receiver method: (identifier) @_word arguments: (_ . (simple_symbol) @name) block: (_) @function @body
  (#any-of? @_word "define_method" "let" "let!" "subject")) @define.function
(call !receiver !arguments method: (identifier) @name block: (_) @function @body (#eq? @name "subject")) @define.function
(call method: (identifier) @_word arguments: (_ . [(string) (constant) (scope_resolution)] @name) block: (_) @function @body
  (#match? @_word "^[fx]?(describe|context|feature|it|specify|example|scenario|test|shared_examples(_for)?|shared_context)$")
  (#set! traits "test unnamed")) @define.function
(assignment left: (constant) @name right: (_) @value) @define.variable

; What a concern's blocks define belongs to the module, as does a `def` that opens any bare block.
(call !receiver method: (_) @_word block: (_) @lambda (#not-match? @_word "^(included|prepended|class_methods)$")
  (#not-match? @lambda "^do\\s+(#[^\\n]*\\s+)*def "))
(call receiver: (_) block: (_) @lambda)
(lambda body: (_) @lambda)
(lambda) @scope

[(block) (do_block) (method_parameters)] @statement
(block_parameters [(identifier) (destructured_parameter)] @name @parameter)
(block_parameters (_ name: (identifier) @name) @parameter.optional)
(lambda_parameters [(identifier) @name (_ name: (identifier) @name)] @local)
(assignment left: [(identifier) (left_assignment_list) (instance_variable) (class_variable)] @name right: (_) @value) @local
(operator_assignment left: [(identifier) (instance_variable) (class_variable)] @name operator: "||=" right: (_) @value) @local
(for pattern: (_) @name value: (in (_) @iterable)) @local
(rescue exceptions: (_)? @type variable: (exception_variable (_) @name)) @local
(in_clause pattern: (identifier) @name) @local
[(array_pattern (identifier) @name @local) (as_pattern name: (identifier) @name @local)
 (keyword_pattern key: (hash_key_symbol) @name @local !value) (keyword_pattern value: (identifier) @name @local)]
(yield (argument_list)) @statement
(return (argument_list . (_) @return .))

(call method: (_) @callee) @call
(_primary/identifier) @callee @call
(_primary/super) @callee @call
(pair key: (hash_key_symbol) @callee @call !value)
(block_argument (simple_symbol) @callee) @call
[(_primary/constant) (_primary/scope_resolution)] @use
[(instance_variable) (class_variable)] @use
(assignment left: [(instance_variable) (class_variable)] @use.write)
(operator_assignment left: [(instance_variable) (class_variable)] @use.write)
(left_assignment_list [(instance_variable) (class_variable)] @use.write)

; Symbols that name methods.
(call method: (identifier) @_word arguments: (_ . (simple_symbol) @statement)
  (#any-of? @_word "method" "instance_method" "send" "public_send" "__send__" "try" "try!"
    "respond_to?" "stub" "stubs" "expects" "stub_any_instance" "receive"))
(call !receiver method: (identifier) @_word arguments: (_ (simple_symbol) @statement)
  (#any-of? @_word "private" "protected" "public" "module_function" "private_class_method" "alias_method"
    "register_value_helper" "register_output_helper"))
(alias alias: [(identifier) (simple_symbol)] @statement)

; Strings that name classes.
(call !receiver method: (identifier) @_word arguments: (_ . [(string . (string_content) @statement) (array (string . (string_content) @statement))])
  (#match? @_word "^assert_(no_)?(difference|changes)$"))
(pair key: (hash_key_symbol) @_key value: (string . (string_content) @statement .)
  (#any-of? @_key "class_name" "source_type" "klass"))

(program [(if condition: (_) @_guard) (if_modifier condition: (_) @_guard)] @region.as_program
  (#match? @_guard "[$]PROGRAM_NAME|[$]0"))
