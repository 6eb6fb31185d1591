"""Every command in turn, on a simulated release of OMA's real shape and inside a budget."""

import shlex
from collections.abc import Iterable
from pathlib import Path

from .inputs import Inputs
from .measure import Cost, call, cli, show

GROUPS, TERMS = 1_250_000, 5_000

MAIN_JOB = (
    "load taxonomy {files}/taxdmp.zip --date 2023-01-01",
    "load oma {files}/oma --date 2023-01-01",
    "load goa {files}/2023.gaf.gz --date 2023-01-15",
    "load goa {files}/2024.gaf.gz --date 2024-01-15",
    "snapshot create all --as-of 2023 --min-groups 10",
    "train all --trees {trees}",
    "predict all --output {out}.parquet",
    "predict all --group 7",
    "links 7",
    "report --output {out}.html",
)
OTHER_COMMANDS = (
    "evaluate all",
    "evaluate all --against 2024 --evidence paper",
    "explain all 7 {term}",
    "sql 'from group_terms' --output {out}.parquet",
    "coverage --by clade",
    "term-counts {term}",
    "term-groups {term}",
    "trainable",
    "diff 2023 2024",
    "diff 2023 2024 --level groups --rows --output {out}.parquet",
    "why 7 {term}",
    "timeline {term}",
    "conflicts",
    "enrich 1,2,3,4,5,6,7,8,9,10,11,12 --level groups --against 2023",
    "library run annotation_turnover",
    "export gaf --output {out}.gaf",
    "export table protein_terms --output {out}.parquet",
    "export arrays all --output {out}.npz",
    "export methods all",
    "check",
    "releases move goa 2024-01-15 --to other",
    "releases drop goa 2024-01-15",
)


def whole_job(inputs: Inputs) -> None:
    """Every command on a simulated release of OMA's shape, with `--memory 8GB`"""
    count = round(GROUPS * inputs.scale)
    cli(db := inputs.fresh("ours.duckdb"), "load", "go", inputs.go)
    files = inputs.kept(
        f"oma-shape-{count}", lambda path: call("oma_shape.write_release", path, db, count, TERMS)
    )
    for step in (*MAIN_JOB, *OTHER_COMMANDS):
        show(f"`{step}`", *run_steps([step], db, files, "8GB", trees=30))


def run_steps(steps: Iterable[str], db: Path, files: Path, memory: str, trees: int) -> list[Cost]:
    values = {"files": files, "out": db.with_name("out"), "trees": trees, "term": "GO:0008152"}
    commands = ([word.format(**values) for word in shlex.split(step)] for step in steps)
    return [cli(db, *words, "--memory", memory) for words in commands]
