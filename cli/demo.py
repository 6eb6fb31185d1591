"""`demo`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import given, text_option
from .output import Output


def demo(
    folder: Annotated[Path, Argument(help="Where its files go.")] = Path("phylovault-demo"),
    db: Annotated[Path | None, text_option("FILE", "Default: phylovault.duckdb there.")] = None,
    simulated: Annotated[
        bool, Option("--simulated", help="Use a simulated archive of many genomes and years.")
    ] = False,
    size: Annotated[float | None, text_option("X", "Scale that archive. Default: 1.")] = None,
    seed: Annotated[int | None, text_option("N", "Seed that archive. Default: 0.")] = None,
) -> None:
    """Load real E. coli data that come with phylovault, train, predict and write a report.

    Example: phylovault demo
    """
    from ..demo.folder import REPORT
    from ..warehouse import Warehouse

    warehouse = Warehouse(db or folder / "phylovault.duckdb")
    simulation = given(size=size, seed=seed)
    if simulated or simulation:
        from ..demo.simulated import run_demo

        for title, table in run_demo(warehouse, folder, **simulation):
            print(f"\n{title}\n", flush=True)
            Output().write(table)
    else:
        from ..demo.real import run_demo

        for line in run_demo(warehouse, folder):
            print(line, flush=True)
    print(f"\nOpen {folder / REPORT}, or ask more:")
    question = "schema" if simulated or simulation else "why motA flagellum"
    print(f"  phylovault {question} --db {shlex.quote(os.path.relpath(warehouse.path))}")
