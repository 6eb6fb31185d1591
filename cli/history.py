"""`coverage`, `diff`, `why` and the other questions about the past."""

import logging
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from .options import Evidence, GoAsOf, GroupsAsOf, Lines, Vote, given, text_option
from .output import Output
lazy from ..warehouse import Pin, Session, Warehouse
lazy from ..warehouse.history import term_growth, timelines, votes
lazy from ..warehouse.history.changes import diff_rows, diff_story, diff_summary
lazy from ..warehouse.history.coverage import coverage as coverage_by_release
lazy from ..warehouse.storage.connection import Relation

log = logging.getLogger("phylovault")

Term = Annotated[str, Argument(help="A GO id or name.")]
Clade = Annotated[str | None, text_option("TAXON", "This clade only: an id or a name.")]
MinGroups = Annotated[
    int | None, text_option("N", "The groups that make a term trainable. Default: 50.")
]


def coverage(
    warehouse: "Warehouse",
    pin: "Pin",
    output: Output,
    by: Annotated[
        str | None,
        text_option("SPLIT", "aspect, evidence-class, iea-source, clade, genome or line."),
    ] = None,
    clade: Clade = None,
    rank: Annotated[str | None, text_option("RANK", "For --by clade. Default: phylum.")] = None,
) -> None:
    """Count the annotated proteins, groups and terms of each release.

    Example: phylovault coverage --by evidence-class --evidence all
    """
    output.write_arrow(coverage_by_release(warehouse, pin, by, clade, rank))


def term_counts(
    warehouse: "Warehouse",
    pin: "Pin",
    output: Output,
    terms: Annotated[list[str] | None, Argument(help="GO ids or names. Default: all.")] = None,
) -> None:
    """Count the groups that have a term, in each release.

    Example: phylovault term-counts GO:0006412
    """
    output.write_arrow(term_growth.term_counts(warehouse, pin, terms or ()))


def term_groups(term: Term, warehouse: "Warehouse", pin: "Pin", output: Output) -> None:
    """List the groups that have a term, with their votes.

    Example: phylovault term-groups GO:0006412 --as-of 2013
    """
    output.write_answer(warehouse, lambda session: votes.term_groups(session, term), pin)


def trainable(
    warehouse: "Warehouse",
    pin: "Pin",
    output: Output,
    min_groups: MinGroups = None,
    just_short: Annotated[
        int | None, text_option("N", "List the terms that lack at most N groups instead.")
    ] = None,
) -> None:
    """List the terms with enough groups to train, and since when.

    Example: phylovault trainable --just-short 5
    """
    limits = given(min_groups=min_groups, just_short=just_short)
    output.write(warehouse.trainable(**limits, **asdict(pin)))


def diff(
    before: Annotated[str, Argument(metavar="FROM", help="A year or a date.")],
    after: Annotated[str, Argument(metavar="TO", help="A later one.")],
    warehouse: "Warehouse",
    output: Output,
    level: Annotated[
        str, text_option("LEVEL", "proteins (default), groups, or annotations as published.")
    ] = "proteins",
    terms: Annotated[bool, Option("--terms", help="Count by term within each cause.")] = False,
    rows: Annotated[bool, Option("--rows", help="List each change, not their counts.")] = False,
    term: Annotated[str | None, text_option("TERM", "List the changes of this term.")] = None,
    go_as_of: GoAsOf = None,
    groups_as_of: GroupsAsOf = None,
    evidence: Evidence = None,
    vote: Vote = None,
    line: Lines = None,
) -> None:
    """Show the terms gained and lost between two dates, by cause.

    Example: phylovault diff 2020 2021
    """
    labelling = given(evidence=evidence, vote=vote, line=line or None)
    pin = Pin(None, go_as_of, groups_as_of, **labelling)
    if rows or term:
        output.write_answer(
            warehouse, lambda each: diff_rows(each, before, after, level, term), pin
        )
        return
    table, sentences = diff_summary(warehouse, pin, before, after, level, terms)
    output.write_arrow(table)
    if log.isEnabledFor(logging.INFO):
        for sentence in sentences + diff_story(warehouse, before, after, line=pin.line):
            log.info("%s", sentence)


def why(
    group: Annotated[str, Argument(help="A group's id or name, or a member's id or gene symbol.")],
    term: Term,
    warehouse: "Warehouse",
    pin: "Pin",
    output: Output,
) -> None:
    """Show the votes and annotations by which a group has a term, or lacks it.

    Example: phylovault why motA flagellum --vote annotated
    """

    def ask(session: Session) -> Relation:
        verdict, rows = votes.why(session, group, term)
        if output.is_text_table and not output.path:
            print(verdict, end="\n\n", flush=True)
            return rows.project("* exclude (votes, voters, has_term)")
        log.info("%s", verdict)
        return rows

    output.write_answer(warehouse, ask, pin)


def timeline(
    subject: Annotated[str, Argument(help="A protein's id or symbol, or a GO id or name.")],
    warehouse: "Warehouse",
    output: Output,
    line: Lines = None,
) -> None:
    """Show the history of one protein or one term.

    Example: phylovault timeline P0A7G6
    """
    output.write_answer(
        warehouse, lambda session: timelines.timeline(session, subject), Pin(line=line)
    )


def conflicts(warehouse: "Warehouse", pin: "Pin", output: Output) -> None:
    """List the annotations that a NOT annotation cancels.

    Example: phylovault conflicts --evidence all
    """
    output.write(warehouse.conflicts(**asdict(pin)))


COMMANDS = (coverage, term_counts, term_groups, trainable, diff, why, timeline, conflicts)
