"""The project's own rules: which folder may import which, and what the command line offers."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest
import typer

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


def imported_folders(path):
    package = ["phylovault", *path.relative_to(ROOT).parts[:-1]]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, module = getattr(node, "level", 0), getattr(node, "module", None)
            start = package[: len(package) - level + 1] if level else []
            for alias in node.names:
                parts = ".".join([*start, *filter(None, [module]), alias.name]).split(".")
                if parts[0] == "phylovault":
                    yield parts[1]


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_a_folder_imports_only_what_it_may(folder):
    for path in (ROOT / folder).rglob("*.py"):
        assert set(imported_folders(path)) <= MAY_IMPORT[folder] | {folder}, path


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
