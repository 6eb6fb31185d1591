"""`study`."""

import inspect
import logging
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from ..common.errors import InputError, listing
from .options import Evidence, GoAsOf, Profile, Vote, given, text_option
from .output import Output

if TYPE_CHECKING:
    from ..studies.experiments import StudyResult
    from ..warehouse import Warehouse

log = logging.getLogger("phylovault")

HELP = """Ask the paper's questions of this warehouse. An interrupted study resumes.

Example: phylovault study genomes --trees 100
"""

Sizes = Annotated[str | None, text_option("N,N", "Genome counts to try, such as 25,100,400.")]
Repeats = Annotated[int | None, text_option("N", "Random choices of each size. Default: 10.")]
Distances = Annotated[
    Path | None, text_option("FILE", "A matrix or a Newick tree. Default: gene content.")
]
Name = Annotated[
    str | None, text_option("NAME", "Store it under this name. Default: STUDY-SNAPSHOT.")
]


def _run(
    kind: str,
    own: dict[str, Any],
    warehouse: "Warehouse",
    output: Output,
    snapshot: Annotated[
        str | None, Argument(help="Default: the newest, or one from the latest releases.")
    ] = None,
    trees: Annotated[int | None, text_option("N", "Trees in each forest. Default: 500.")] = None,
    seed: Annotated[int | None, text_option("N", "For every random choice. Default: 0.")] = None,
    scheduler: Annotated[
        str | None, text_option("ADDRESS", "Grow the forests on this Dask cluster.")
    ] = None,
    figures: Annotated[
        Path | None, text_option("DIR", "For figures and lists. Default: beside the warehouse.")
    ] = None,
    evidence: Evidence = None,
    vote: Vote = None,
    profile: Profile = None,
    min_groups: Annotated[
        int | None, text_option("N", "Train the terms on this many groups. Default: 50.")
    ] = None,
) -> None:
    from ..studies.experiments import run_all_studies, run_study

    options = given(trees=trees, seed=seed, scheduler=scheduler, **own)
    options |= given(evidence=evidence, vote=vote, profile=profile, min_groups=min_groups)
    options["folder"] = figures or warehouse.path.with_name(f"{warehouse.path.stem}-studies")
    if kind == "all":
        _show(run_all_studies(warehouse, snapshot, **options), output)
    else:
        _show([run_study(warehouse, kind, snapshot, **options)], output)


def _study(command: Callable[..., dict[str, Any]]) -> Callable[..., None]:
    """Add the options of `_run` to a command, which returns its own as the library names them."""
    own = inspect.signature(command).parameters
    shared = list(inspect.signature(_run).parameters.values())[2:]

    @wraps(command)
    def run(**values: Any) -> None:
        options = command(**{name: values.pop(name) for name in own})
        _run(command.__name__.rstrip("_"), options, **values)

    keywords = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own.values(), *shared)]
    run.__dict__["__signature__"] = inspect.Signature(keywords)
    return run


def _show(results: "list[StudyResult]", output: Output) -> None:
    """On a screen the findings follow the table; a table for a program stands alone."""
    import pandas as pd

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


def _numbers(option: str, text: str | None, read: Callable[[str], Any], like: str) -> Any:
    if text is None:
        return None
    try:
        return [read(part) for part in re.split(r"[,;\s]+", text.strip(", "))]
    except ValueError:
        raise InputError(f"{option} takes numbers like {like}, not {text!r}.") from None


def _sizes(text: str | None) -> list[int] | None:
    return _numbers("--sizes", text, int, "25,100,400")


def _fraction(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def growth(
    years: Annotated[str | None, text_option("YEARS", "Such as 2005-2013. Default: all.")] = None,
    design: Annotated[
        str | None,
        text_option(
            "HOW", "dated (one groups release, cut by genome dates), releases, or both (default)."
        ),
    ] = None,
    cross: Annotated[
        int | None, text_option("N", "Cross N years of genomes and of annotations. Default: 3.")
    ] = None,
    term_list: Annotated[
        Path | None, text_option("FILE", "GO ids to score, in place of gosubset_prok.")
    ] = None,
    clade: Annotated[
        str | None, text_option("TAXON", "Keep this clade's genomes and groups: an id or a name.")
    ] = None,
    go_as_of: GoAsOf = None,
    name: Name = None,
) -> dict[str, Any]:
    """Score each year's genomes and annotations (Figure 1).

    It needs no snapshot. If one is named, it lends its labelling options.

    Example: phylovault study growth --clade Bacteria
    """
    grid = given(years=years, design=design, cross=cross, term_list=term_list)
    return grid | given(clade=clade, go_as_of=go_as_of, save_as=name)


def annotations(
    fractions: Annotated[
        str | None, text_option("F,F", "Shares to keep. Default: 0.2,0.4,0.6,0.8,1.")
    ] = None,
    sizes: Sizes = None,
    repeats: Repeats = None,
    distances: Distances = None,
    name: Name = None,
) -> dict[str, Any]:
    """Find how many annotations are enough (Figure 2).

    Example: phylovault study annotations --fractions 0.25,0.5,1 --sizes 100
    """
    shares = _numbers("--fractions", fractions, _fraction, "0.2,0.6,1 or 20%,60%,100%")
    return given(
        fractions=shares, sizes=_sizes(sizes), repeats=repeats, distances=distances, save_as=name
    )


def genomes(
    sizes: Sizes = None, repeats: Repeats = None, distances: Distances = None, name: Name = None
) -> dict[str, Any]:
    """Find how many genomes are enough, and which (Figure 3).

    Example: phylovault study genomes --distances species-tree.nwk
    """
    return given(sizes=_sizes(sizes), repeats=repeats, distances=distances, save_as=name)


def clades(
    clade: Annotated[
        list[str] | None,
        text_option("TAXON", "An id or a name; repeat it. Default: five phyla, and the domains."),
    ] = None,
    genome_list: Annotated[
        list[Path] | None, text_option("FILE", "Genomes, one a line; repeat it.")
    ] = None,
    repeats: Repeats = None,
    distances: Distances = None,
    name: Name = None,
) -> dict[str, Any]:
    """Compare clades or lists with other sets of their size (Figure 3).

    Example: phylovault study clades --clade Firmicutes --genome-list mine.txt
    """
    return given(
        clades=clade, genome_lists=genome_list, repeats=repeats, distances=distances, save_as=name
    )


def open_world(
    sizes: Sizes = None, repeats: Repeats = None, distances: Distances = None, name: Name = None
) -> dict[str, Any]:
    """Redo the genome curves with fuller and sparser labels (Figure 4).

    Example: phylovault study open-world --repeats 3
    """
    return genomes(sizes, repeats, distances, name)


def strains(
    species: Annotated[
        str | None, text_option("TAXON", "Default: the species with the most genomes.")
    ] = None,
    strains: Annotated[int | None, text_option("N", "Strains to add. Default: 31.")] = None,
    sizes: Sizes = None,
    repeats: Repeats = None,
    name: Name = None,
) -> dict[str, Any]:
    """Add many strains of one species to random genomes (Figure 5).

    Example: phylovault study strains --species "Escherichia coli"
    """
    return given(
        species=species, strains=strains, sizes=_sizes(sizes), repeats=repeats, save_as=name
    )


def all_(
    sizes: Sizes = None, repeats: Repeats = None, distances: Distances = None
) -> dict[str, Any]:
    """Run every study that the data supports.

    Example: phylovault study all --trees 100 --repeats 3
    """
    return genomes(sizes, repeats, distances)


def list_(warehouse: "Warehouse", output: Output) -> None:
    """List the stored studies.

    Example: phylovault study list
    """
    output.write_answer(warehouse, lambda session: session.relation("studies/list"))


def drop(name: Annotated[str, Argument(help="The study's name.")], warehouse: "Warehouse") -> None:
    """Drop a study, so that reports no longer show it.

    Example: phylovault study drop genomes-bacteria
    """
    from ..warehouse import drop_study

    drop_study(warehouse, name)


_STUDIES = (growth, annotations, genomes, clades, open_world, strains, all_)
COMMANDS = (*map(_study, _STUDIES), list_, drop)
