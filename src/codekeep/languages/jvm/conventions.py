"""The habits that the languages of the JVM share."""

import re
from pathlib import PurePath

from codekeep.model.conventions import (
    Conventions,
    Manifest,
    Program,
    RunnableTest,
    RunnerWords,
    plain_markup,
)
from codekeep.model.language import words


def _maven(test: RunnableTest) -> RunnerWords:
    """`PoolTest$WhenFull#waits`"""
    owner, _, method = test.name.rpartition(".")
    return RunnerWords((f"{owner.replace('.', '$')}#{method}",))


def _console(test: RunnableTest) -> RunnerWords:
    """JUnit's launcher needs a method's package and parameter types, so it is given the class."""
    owner = test.name.partition(".")[0] or PurePath(test.file).stem
    return RunnerWords((rf"--include-classname=(.*\.)?{re.escape(owner)}(\$.*)?",))


def _pom(text: str) -> Manifest:
    text = plain_markup(text)
    runs = re.search(r"(?:spring-boot|quarkus)-maven-plugin|<packaging>war<", text)
    needs = re.findall(r"<(?:group|artifact)Id>([\w.-]+)<", text.partition("<dependencies>")[2])
    return Manifest(needs, is_application=runs is not None)


def _uncommented(script: str) -> str:
    return re.sub(r"(?m)^[ \t]*(?://|#).*", "", script)


def _gradle(text: str) -> Manifest:
    """Any dotted name may be a plugin or a group, in a build script or a version catalogue."""
    return Manifest(re.findall(r"""['"]([a-z]+\.[\w.-]+)""", _uncommented(text)))


def _gradle_build(text: str) -> Manifest:
    runs = re.search(
        r"""android\.application\b|springframework\.boot['"]|(?m:^\s*application\b)""",
        _uncommented(text),
    )
    return _gradle(text)._replace(is_application=runs is not None)


def _android(text: str) -> Manifest:
    """The application's class, and the activity that the launcher starts."""
    elements = re.split(r"<(?=application\b|activity\b)", plain_markup(text))[1:]
    started = (each for each in elements if each.startswith("application") or "LAUNCHER" in each)
    names = (re.match(r'[^>]*android:name="([\w.]+)"', each) for each in started)
    return Manifest(programs=[Program(symbol=name[1].rpartition(".")[2]) for name in names if name])


_STACK = """Android=com.android Jetpack_Compose=androidx.compose
    Spring_Boot=org.springframework.boot
    Spring=org.springframework Quarkus=io.quarkus Micronaut=io.micronaut Dropwizard=dropwizard-core
    Ktor=io.ktor Dagger=com.google.dagger Room=androidx.room Retrofit=com.squareup.retrofit2
    Hibernate=org.hibernate Querydsl=com.querydsl Kafka=org.apache.kafka gRPC=io.grpc
    PostgreSQL=org.postgresql Lombok=org.projectlombok JUnit JUnit=org.junit"""

JVM = Conventions(
    select_test=_maven,
    runners={"junit": _console},
    build_scripts=r"[^/]*\.(?:gradle|gradle\.kts|sbt)",
    protocols=words(
        """toString equals hashCode compareTo close iterator finalize readObject writeObject
        readResolve writeReplace invoke getValue setValue"""
    ),
    exported_hooks=r"(?:get|set|is|with)[A-Z]|(?:valueOf|fromString|of|premain|component\d)$",
    read_manifests={
        "pom.xml": _pom,
        "build.gradle": _gradle_build,
        "build.gradle.kts": _gradle_build,
        "libs.versions.toml": _gradle,
        "AndroidManifest.xml": _android,
    },
    stack=_STACK,
    inert_bases=words("Serializable"),
    constructor_frame="<init>",
)
