"""The manual's examples run, its links lead somewhere, and its reference is complete.

Blocks marked `sh`, `python` or `sql` run in order, page by page, beside a fresh copy of the demo:
the simulated one if the page mentions `demo --simulated`, and else the real one.
Blocks marked `text` need real data or a network, and do not.
"""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from phylovault.queries.definitions import relations
from phylovault.warehouse import Warehouse

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
DEMO = "phylovault-demo"
SLOW = ("history", "predictions", "reports")
INPUTS = ("simulated-archive", "demo-data")


def examples(page):
    return re.findall(r"^```(sh|python|sql)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def shell_commands(script):
    """Each command as its words. A here-document is written on the way."""
    lines = iter(script.replace("\\\n", "").splitlines())
    for line in lines:
        while line.count('"') % 2:
            line += "\n" + next(lines)
        if document := re.fullmatch(r"cat > (\S+) <<'(\w+)'", line):
            Path(document[1]).write_text("\n".join(iter(lines.__next__, document[2])) + "\n")
        elif words := shlex.split(line, comments=True):
            yield words


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.slow] * (page.stem in SLOW))
        for page in PAGES
        if examples(page)
    ],
)
def test_a_pages_examples_run(page, demo_of, cli, tmp_path, monkeypatch):
    demo = demo_of(simulated="demo --simulated" in page.read_text("utf-8"))
    shutil.copytree(demo, tmp_path / DEMO, ignore=shutil.ignore_patterns(*INPUTS))
    for name in filter(lambda name: (demo / name).exists(), INPUTS):
        (tmp_path / DEMO / name).symlink_to(demo / name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PHYLOVAULT_DB", f"{DEMO}/phylovault.duckdb")
    names = {}
    for language, code in examples(page):
        if language == "python":
            exec(code, names)
        elif language == "sql":
            Warehouse().sql(code)
        for program, *arguments in shell_commands(code) if language == "sh" else ():
            assert "sync" not in arguments or "--mirror" in arguments, "tests stay offline"
            if program == "export":
                assert arguments == [f"PHYLOVAULT_DB={os.environ['PHYLOVAULT_DB']}"]
            elif arguments not in (["demo"], ["demo", "--simulated"]):
                assert program == "phylovault"
                target = arguments[arguments.index(">") :] if ">" in arguments else []
                status, out, messages = cli(*arguments[: len(arguments) - len(target)])
                assert status == 0, messages
                if target:
                    Path(target[1]).write_text(out, "utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / (name or page.name)
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], link


def test_the_sql_reference_lists_every_relation_and_column():
    reference = (ROOT / "docs/sql.md").read_text("utf-8")
    for relation in relations():
        [row] = re.findall(rf"^\| `{relation.name}` .*", reference, re.M)
        assert row.endswith(f"| {', '.join(relation.comments)} |")
