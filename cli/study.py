"""`study`."""

import inspect
import logging
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option
lazy import pandas as pd

from ..common.errors import InputError, listing
from .options import Evidence, GoAsOf, Lines, Profile, Vote, given, text_option
from .output import Output
lazy from ..studies.experiments import StudyResult, run_all_studies, run_study
lazy from ..warehouse import Warehouse, drop_study

log = logging.getLogger("phylovault")

HELP = """Ask the paper's questions of this warehouse. An interrupted study resumes.

Example: phylovault study genomes --trees 100
"""

# Each study's question, an example of its options, and the parameters of `_run` that it reads.
_STUDIES = {
    "growth": (
        "Score each year's genomes and annotations (Figure 1). It needs no snapshot.",
        "--clade Bacteria",
        "years design cross term_list clade go_as_of save_as",
    ),
    "annotations": (
        "Find how many annotations are enough (Figure 2).",
        "--fractions 0.25,0.5,1 --sizes 100",
        "fractions sizes repeats distances save_as",
    ),
    "genomes": (
        "Find how many genomes are enough, and which (Figure 3).",
        "--distances species-tree.nwk",
        "sizes repeats distances save_as",
    ),
    "clades": (
        "Compare clades or lists with other sets of their size (Figure 3).",
        "--clade Firmicutes --genome-list mine.txt",
        "clades genome_lists repeats distances save_as",
    ),
    "open-world": (
        "Redo the genome curves with fuller and sparser labels (Figure 4).",
        "--repeats 3",
        "sizes repeats distances save_as",
    ),
    "strains": (
        "Add many strains of one species to random genomes (Figure 5).",
        '--species "Escherichia coli"',
        "species strains sizes repeats save_as",
    ),
    "all": ("Run every study that the data supports.", "--trees 100", "sizes repeats distances"),
}
_SHARED = "warehouse output snapshot trees seed scheduler figures"
_LABELLING = "evidence vote profile line min_groups"


def _run(
    kind: str,
    warehouse: "Warehouse",
    output: Output,
    snapshot: Annotated[
        str | None, Argument(help="Default: the newest, or one from the latest releases.")
    ] = None,
    years: Annotated[str | None, text_option("YEARS", "Such as 2005-2013. Default: all.")] = None,
    design: Annotated[str | None, text_option("HOW", "dated, releases or both (default).")] = None,
    cross: Annotated[int | None, text_option("N", "Years to cross. Default: 3.")] = None,
    term_list: Annotated[Path | None, text_option("FILE", "GO ids, for gosubset_prok.")] = None,
    clade: Annotated[str | None, text_option("TAXON", "Keep this clade's genomes.")] = None,
    go_as_of: GoAsOf = None,
    fractions: Annotated[str | None, text_option("F,F", "Default: 0.2,0.4,0.6,0.8,1.")] = None,
    clades: Annotated[
        list[str] | None,
        Option("--clade", metavar="TAXON", help="Repeat it. Default: five phyla, and the domains."),
    ] = None,
    genome_lists: Annotated[
        list[Path] | None, Option("--genome-list", metavar="FILE", help="One a line; repeat it.")
    ] = None,
    species: Annotated[str | None, text_option("TAXON", "Default: the commonest.")] = None,
    strains: Annotated[int | None, text_option("N", "Strains to add. Default: 31.")] = None,
    sizes: Annotated[str | None, text_option("N,N", "Genome counts, such as 25,100,400.")] = None,
    repeats: Annotated[int | None, text_option("N", "Random sets a size. Default: 10.")] = None,
    distances: Annotated[
        Path | None, text_option("FILE", "A matrix or a Newick tree. Default: gene content.")
    ] = None,
    save_as: Annotated[
        str | None, Option("--name", metavar="NAME", help="Default: STUDY-SNAPSHOT.")
    ] = None,
    trees: Annotated[int | None, text_option("N", "Trees in each forest. Default: 500.")] = None,
    seed: Annotated[int | None, text_option("N", "For every random choice. Default: 0.")] = None,
    scheduler: Annotated[str | None, text_option("ADDRESS", "Of a Dask cluster.")] = None,
    figures: Annotated[Path | None, text_option("DIR", "Default: beside the warehouse.")] = None,
    evidence: Evidence = None,
    vote: Vote = None,
    profile: Profile = None,
    line: Lines = None,
    min_groups: Annotated[
        int | None, text_option("N", "Train the terms on this many groups. Default: 50.")
    ] = None,
) -> None:
    options = given(**locals())  # They are named as in the library.
    for name in ("kind", "output", "figures"):
        options.pop(name, None)
    options |= {name: _numbers(name, options[name]) for name in options.keys() & _LISTS}
    options["folder"] = figures or warehouse.path.with_name(f"{warehouse.path.stem}-studies")
    _show(
        run_all_studies(**options) if kind == "all" else [run_study(name=kind, **options)], output
    )


def _command(kind: str) -> Callable[..., None]:
    question, example, own = _STUDIES[kind]
    known = inspect.signature(_run).parameters.values()
    parameters = [each for each in known if each.name in f"{own} {_SHARED} {_LABELLING}".split()]
    command = partial(_run, kind)
    command.__doc__ = f"{question}\n\nExample: phylovault study {kind} {example}"
    vars(command).update(__name__=kind, __signature__=inspect.Signature(parameters))
    return command


def _show(results: list[StudyResult], output: Output) -> None:
    """On a screen the findings follow the table; a table for a program stands alone."""
    summary = pd.concat([result.summary for result in results], ignore_index=True)
    for_reading = output.is_text_table and not output.path
    if not for_reading:
        output.write(summary)
    elif len(results) == 1:
        output.write(summary.drop(columns="study").dropna(axis="columns", how="all"))
    say = print if for_reading else log.info
    for result in results:
        say(f"\n{result.study}{' (simulated data)' if result.simulated else ''}")
        for finding in result.findings:
            say(f"  {finding.sentence}")
            if finding.genomes:
                say(f"    Genomes: {listing(finding.genomes, 10)}")
        for file in result.files:
            say(f"  Wrote {file}")


def _fraction(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


_LISTS = {"sizes": (int, "25,100,400"), "fractions": (_fraction, "0.2,0.6,1 or 20%,60%,100%")}


def _numbers(option: str, text: str) -> list[float]:
    read, example = _LISTS[option]
    try:
        return [read(part) for part in re.split(r"[,;\s]+", text.strip(", "))]
    except ValueError:
        raise InputError(f"--{option} takes numbers like {example}, not {text!r}.") from None


def list_(warehouse: "Warehouse", output: Output) -> None:
    """List the stored studies.

    Example: phylovault study list
    """
    output.write_answer(warehouse, lambda session: session.relation("studies/list"))


def drop(name: Annotated[str, Argument(help="The study's name.")], warehouse: "Warehouse") -> None:
    """Drop a study, so that reports no longer show it.

    Example: phylovault study drop genomes-bacteria
    """
    drop_study(warehouse, name)


COMMANDS = (*map(_command, _STUDIES), list_, drop)
