"""PHP's habits."""

import re

from codekeep.model.conventions import (
    Conventions,
    Manifest,
    Program,
    RunnableTest,
    RunnerWords,
    lower_forms,
)
from codekeep.model.language import words


def _phpunit(test: RunnableTest) -> RunnerWords:
    r"""`tests/PoolTest.php --filter '::(testGet|testPut)\b'`"""
    if not test.name:
        return RunnerWords((test.file,))
    return RunnerWords((test.file, "--filter", r"::({})\b"), test.name.rpartition(".")[2])


def _magic_names(name: str) -> tuple[str, str]:
    """`scopeActive` is called as `active`, and `getFullNameAttribute` is read as `full_name`."""
    return lower_forms(re.sub(r"^(?:scope|get|set|is|has)(?=[A-Z])|(?<=\w)Attribute$", "", name))


def _composer(text: str) -> Manifest:
    import json

    settings = json.loads(text)
    required = [*settings.get("require", ()), *settings.get("require-dev", ())]
    needs = [name for name in required if "/" in name]  # the others are PHP and its extensions
    programs = [Program(path=path) for path in settings.get("bin", ())]
    return Manifest(needs, programs, settings.get("type") == "project" or "name" not in settings)


_STACK = """Laravel=laravel/framework Symfony=symfony/framework-bundle Slim CakePHP Yii=yiisoft
    Drupal Livewire Doctrine=doctrine/orm Twig Redis=predis PHPUnit Pest=pestphp"""
# What Laravel calls on jobs, listeners, policies, observers, middleware and notifications.
_EXPORTED_HOOKS = (
    r"(?:handle|failed|terminate|boot\w*|register|subscribe|middleware|backoff|retryUntil|uniqueId"
    r"|tags|via\w*|before|after|view|viewAny|restore|forceDelete|\w+(?:ing|ed))$"
    r"|(?:to|broadcast|should|get|is)[A-Z]"
)

CONVENTIONS = {
    "php": Conventions(
        select_test=_phpunit,
        runners={"phpunit": _phpunit},
        runs_test_files=True,
        protocols=words(
            """__get __set __isset __unset __call __callStatic __toString __invoke __destruct
            __clone __serialize __unserialize __sleep __wakeup stream_open stream_close stream_read
            stream_write stream_seek stream_tell stream_eof stream_flush stream_stat url_stat"""
        ),
        record_bases=words("Model Authenticatable Pivot"),
        record_hooks=r"boot|casts$|prun|(?:get|set|to|new|resolve|route|broadcast|should|search|unique"
        r"|serialize|initialize)",
        renamings=_magic_names,
        reaches_as=lambda name: (*_magic_names(name), *lower_forms(name)),
        type_test=r"\binstanceof[ (]",
        loads_by_name=True,
        exported_hooks=_EXPORTED_HOOKS,
        program_files=("public/index.php", "artisan", "bin/console"),
        read_manifests={"composer.json": _composer},
        stack=_STACK,
        manifests=("composer.json",),
    )
}
