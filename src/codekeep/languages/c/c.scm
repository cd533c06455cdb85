; A macro that declares something, as `static DEFINE_MUTEX(lock);` does.
(macro_type_specifier name: (_) @name) @call
(variadic_parameter) @parameter.rest
(parameter_declaration type: (_) @type declarator: (_) @name) @parameter
