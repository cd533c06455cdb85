"""Python's habits."""

import re

from codekeep.model.conventions import (
    USUAL_HOOKS,
    Conventions,
    Manifest,
    Program,
    RunnableTest,
    RunnerWords,
)
from codekeep.model.language import words


def _pytest(test: RunnableTest) -> RunnerWords:
    """`tests/test_pool.py::TestPool::test_acquire`"""
    return RunnerWords(("::".join([test.file, *filter(None, test.name.split("."))]),))


def _unittest(test: RunnableTest) -> RunnerWords:
    """`tests.test_pool.TestPool.test_acquire`"""
    module = test.file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    return RunnerWords((f"{module}.{test.name}".rstrip("."),))


def _pyproject(text: str) -> Manifest:
    """With scripts such as `shop = "shop.cli:main"`."""
    import tomllib

    settings = tomllib.loads(text)
    tables = settings.get("project", {}), settings.get("tool", {}).get("poetry", {})
    targets = [target for table in tables for target in table.get("scripts", {}).values()]
    needs = [need for table in tables for need in table.get("dependencies", ()) if need != "python"]
    programs = [Program(symbol=target.replace(":", ".")) for target in targets]
    return _setup(text)._replace(
        dependencies=_requirements("\n".join(needs)).dependencies, programs=programs
    )


def _setup(text: str) -> Manifest:
    """Only what is published has classifiers for the index."""
    return Manifest(is_application=False if "Programming Language ::" in text else None)


def _requirements(text: str) -> Manifest:
    return Manifest(re.findall(r"(?m)^\w[\w.-]*", text))


_STACK = """Django Django_REST_framework=djangorestframework FastAPI Flask Starlette Tornado aiohttp
    Streamlit Scrapy Celery SQLAlchemy SQLModel Alembic Pydantic PostgreSQL=psycopg
    PostgreSQL=psycopg2 PostgreSQL=psycopg2-binary
    PostgreSQL=asyncpg MySQL=mysqlclient MongoDB=pymongo Redis gRPC=grpcio
    PyTorch=torch TensorFlow JAX scikit-learn pandas NumPy Qt=pyside6 Qt=pyqt6 Click Typer"""
# Those of Django's middleware and routers, Scrapy, pytest, Alembic, and `_missing_`.
_HOOKS = (
    "|process_|db_for_|allow_(?:migrate|relation)|from_crawler|(?:open|close)_spider"
    "|pytest_|(?:up|down)grade$|_[a-z_]+_$"
)

CONVENTIONS = {
    "python": Conventions(
        select_test=_pytest,
        runners={"pytest": _pytest, "unittest": _unittest},
        runs_test_files=True,
        fixture_file="conftest.py",
        build_scripts=r"setup\.py",
        program_files=("__main__.py", "manage.py", "wsgi.py", "asgi.py", "main.py"),
        has_main_guards=True,
        read_manifests={
            "pyproject.toml": _pyproject,
            "requirements.txt": _requirements,
            "setup.py": _setup,
            "setup.cfg": _setup,
        },
        stack=_STACK,
        likely_protocols=words(
            """dump dumps load loads read readline readinto readable write writable seekable fileno
            flush close keys"""
        ),
        hooks=USUAL_HOOKS + _HOOKS,
        inert_bases=words("NamedTuple TypedDict"),
        abstract_marker="",
        record_bases=words("models.Model db.Model"),
        record_hooks=r"(?:get|clean|validate|from|natural|full|refresh|_)_?|(?:save|delete|check)",
        export_list="__all__",
        type_test=r"\b(?:isinstance|issubclass|except)[ (]",
        public_unless_private=True,
        loads_by_name=True,
        package_file="__init__.py",
        checks_types=False,
        doc_files=("__init__.py",),
        manifests=("pyproject.toml",),
        pragmas="pylint|noqa|ruff:|mypy:",
        dependency_folders=("site-packages",),
        nameless_frames=r"<(?:module|lambda|genexpr|\w+comp)>",
        top_level_frame="<module>",
        placeless_modules="main|__main__",
    )
}
