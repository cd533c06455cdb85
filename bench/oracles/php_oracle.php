<?php
// PHP call targets, as Xdebug saw them while a project's own tests ran (php_trace.sh), placed by reflection.
// Usage: CORPUS=DIR AUTOLOAD=FILE php php_oracle.php calls.tsv > rows.tsv      Needs Debian's php-parser.
// Rows: executed calls with a written name, and `new T` where T has a constructor. Mocks are left out.
// Where an interface or override allows several answers, each gets a `dispatch` row.
declare(strict_types=1);
require getenv('AUTOLOAD');
require_once 'PhpParser/autoload.php';

use PhpParser\{Node, NodeFinder, NodeTraverser, NodeVisitor, ParserFactory};
use PhpParser\Node\{Expr, Stmt};

define('ROOT', realpath(getenv('CORPUS')) . '/');

/** The file, line and name of a definition, or null outside the corpus. */
function place(ReflectionClass|ReflectionFunctionAbstract $r): ?string {
    if (!str_starts_with((string) $r->getFileName(), ROOT)) return null;
    $lines = file($r->getFileName());
    for ($n = $r->getStartLine(); $n < $r->getEndLine() && !str_contains($lines[$n - 1], $r->getShortName()); $n++);
    return substr($r->getFileName(), strlen(ROOT)) . "\t$n\t" . $r->getShortName();
}

function reflect(string $class): ?ReflectionClass {
    try { return new ReflectionClass($class); } catch (Throwable) { return null; }
}

/** @return list<?string> Each declaration that a method that ran may stand for; null for an outside one. */
function family(ReflectionClass $class, string $name): array {
    $heirs = array_filter(CLASSES, fn ($c) => $c->isSubclassOf($class) && $c->getMethod($name)->class === $class->name);
    $interfaces = array_merge(...array_map(fn ($c) => $c->getInterfaceNames(), [$class, ...$heirs]));
    $all = array_map(reflect(...), [$class->name, ...class_parents($class->name), ...$interfaces]);
    return array_map(fn ($c) => place($c->getMethod($name)), array_filter($all, fn ($c) => $c->hasMethod($name)));
}

/** @param list<string> $owners The classes whose method ran. @return list<string> */
function targets(Node $call, string $name, array $owners): array {
    $external = ["\t\t\texternal"];
    if ($call instanceof Expr\FuncCall) {
        $function = array_values(array_filter($owners, function_exists(...)))[0] ?? null;
        return $function ? (($at = place(new ReflectionFunction($function))) ? ["$at\tstatic"] : $external) : [];
    }
    for ($around = $call; $around && !$around instanceof Stmt\ClassLike; $around = $around->getAttribute('parent'));
    $self = isset($around->namespacedName) ? reflect((string) $around->namespacedName) : null;
    $written = ($call->class ?? null) instanceof Node\Name ? (string) $call->class : null;
    if (($call->var ?? null) instanceof Expr\Variable && $call->var->name === 'this') $written = 'static';
    $class = match ($written) { null => null, 'self', 'static' => $self, 'parent' => $self?->getParentClass(), default => reflect($written) };
    if ($call instanceof Expr\New_) return $class ? (($at = place($class)) ? ["$at\tctor"] : $external) : [];
    $ran = array_filter(array_map(reflect(...), $owners), fn ($c) => $c?->hasMethod($name));
    if ($class && $class->hasMethod($name)) { // The language fixes the declared target.
        $at = place($method = $class->getMethod($name));
        $open = $written === 'static' && ($method->isAbstract() || array_filter($ran, fn ($c) => place($c->getMethod($name)) !== $at));
        return $at ? [$at . ($open ? "\tvirtual" : "\tstatic")] : $external;
    }
    $places = array_unique(array_merge(...array_map(fn ($c) => family($c, $name), $ran)));
    if (!array_filter($places)) return count($ran) === count($owners) ? $external : [];
    if (in_array(null, $places, true)) return []; // The declared target may be an outside interface.
    return array_map(fn ($at) => $at . (count($places) > 1 ? "\tdispatch" : "\tstatic"), $places);
}

$seen = [];
foreach (file($argv[1], FILE_IGNORE_NEW_LINES) as $row) {
    [$callee, $file, $line] = explode("\t", $row) + ['', '', ''];
    $parts = preg_split('/->|::/', $callee);
    $seen[$file][$line][strtolower(preg_replace('/.*\\\\/', '', end($parts)))][] = $parts[0];
}
// Load every class that the autoloader can find by its file's namespace and name.
foreach (new RegexIterator(new RecursiveIteratorIterator(new RecursiveDirectoryIterator(ROOT)), '/\.php$/') as $file) {
    if (preg_match('/^namespace (\S+);/m', file_get_contents((string) $file), $m)) reflect("$m[1]\\" . $file->getBasename('.php'));
}
define('CLASSES', array_filter(array_map(reflect(...), get_declared_classes()), place(...)));
$traverser = new NodeTraverser();
$traverser->addVisitor(new NodeVisitor\NameResolver());
$traverser->addVisitor(new NodeVisitor\ParentConnectingVisitor());
foreach ($seen as $file => $lines) {
    if (!str_starts_with($file, ROOT) || !is_file($file)) continue;
    $code = file($file);
    $tree = $traverser->traverse((new ParserFactory())->create(ParserFactory::PREFER_PHP7)->parse(implode($code)));
    foreach ((new NodeFinder())->findInstanceOf($tree, Expr\CallLike::class) as $call) {
        $token = $call instanceof Expr\New_ ? $call->class : $call->name;
        if (!$token instanceof Node\Name && !$token instanceof Node\Identifier) continue;
        $name = $token instanceof Node\Name ? $token->getLast() : $token->name;
        $line = $token->getStartLine();
        $owners = $lines[$line][$call instanceof Expr\New_ ? '__construct' : strtolower($name)] ?? [];
        if (!$owners || !str_contains($code[$line - 1], $name)) continue;
        foreach (targets($call, $name, $owners) as $target) echo substr($file, strlen(ROOT)), "\t$line\t$name\t$target\n";
    }
}
