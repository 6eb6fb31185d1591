"""The project's own rules: which folder may import which, and what the command line offers."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
import typer

import phylovault
from phylovault.cli.app import app
from phylovault.queries import FOLDER

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "common": set(),
    "queries": {"common"},
    "warehouse": {"common", "queries"},
    "etl": {"common", "queries", "warehouse"},
    "models": {"common"},
    "studies": {"common", "queries", "warehouse", "etl", "models"},
    "reports": {"common", "queries", "warehouse", "models", "studies"},
    "demo": {"common", "queries", "warehouse", "etl", "studies", "reports"},
    "cli": {"common", "queries", "warehouse", "etl", "models", "studies", "reports", "demo"},
}


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


SOURCES = [path for folder in MAY_IMPORT for path in (ROOT / folder).rglob("*.py")]
MODULES = {module_name(path) for path in SOURCES}


def imports_of(path):
    """The modules of ours that a file imports anywhere, also in a function or only for types."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            start = [*package[: len(package) - node.level + 1], *filter(None, [node.module])]
            for alias in node.names:
                inner = ".".join([*start, alias.name])
                yield inner if inner in MODULES else ".".join(start)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            assert "phylovault" not in ast.unparse(node), f"{path}: write a relative import"


@pytest.fixture(scope="module")
def imports():
    graph = {name: set() for name in MODULES}
    for path in SOURCES:
        graph[module_name(path)] |= set(imports_of(path)) & MODULES
    return graph


def test_a_folder_imports_only_what_it_may(imports):
    for module, imported in imports.items():
        folder = module.split(".")[0]
        assert {name.split(".")[0] for name in imported} <= MAY_IMPORT[folder] | {folder}, module


def test_no_modules_import_each_other_in_a_circle(imports):
    assert len(list(TopologicalSorter(imports).static_order())) == len(MODULES)


def test_the_package_states_its_version_and_its_types():
    assert re.fullmatch(r"\d+\.\d+\.\d+", phylovault.__version__)
    assert Path(phylovault.__file__).with_name("py.typed").exists()


def test_every_sql_file_opens_with_a_comment():
    assert not [path for path in FOLDER.rglob("*.sql") if not path.read_text().startswith("--")]


def commands(command=None, path=()):
    command = command or typer.main.get_command(app)
    yield " ".join(path), command
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, (*path, name))


def test_every_command_has_an_example_and_is_in_the_manual():
    manual = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    for name, command in commands():
        assert f"Example: phylovault {name}".strip() in command.help, name
        assert f"`{name}" in manual or name.startswith("study "), name


def test_a_misspelt_command_or_option_gets_a_suggestion(cli):
    assert "'coverage'" in cli("coverge").err
    assert "--as-of" in cli("sql", "select 1", "--asof", 2013).err


def test_help_imports_no_large_library():
    code = "import sys, phylovault.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "typer" in loaded
    assert not {"duckdb", "numpy", "pandas", "rich", "sqlglot"} & set(loaded.split())
