"""The `Warehouse`: the file, with every question that it answers."""

from collections.abc import Sequence

lazy import pandas as pd

from ..common.dates import When
from ..common.errors import PhylovaultError as PhylovaultError
from .history import timelines, votes
from .storage.file import WarehouseFile
from .storage.session import Pin
lazy from .audit import check
lazy from .history.changes import diff_rows, diff_summary
lazy from .history.coverage import coverage
lazy from .history.term_growth import term_counts, trainable


class Warehouse(WarehouseFile):
    """One DuckDB file. It is open only during a call or a `hold`, so this object blocks no one.

    Most questions share these keywords, which are the fields of `Pin`:

    - `as_of`: a date or a year. The default is the latest releases.
    - `go_as_of`, `groups_as_of`: hold the ontology or the groups at another date.
    - `evidence`: the name of an evidence set, or a SQL condition on `annotations`.
    - `vote`: the name of a vote rule.
    - `profile`: which presences count. It changes no label.
    - `line`: the lines of releases to read. The default is all.
    """

    def check(self) -> pd.DataFrame:
        """Audit the invariants: one row per check, with `ok` and any `problem`."""
        return check(self)

    def coverage(
        self,
        by: str | None = None,
        *,
        clade: int | str | None = None,
        rank: str | None = None,
        as_of: When | None = None,
        go_as_of: When | None = None,
        groups_as_of: When | None = None,
        evidence: str = Pin.evidence,
        vote: str = Pin.vote,
        profile: str | None = None,
        line: str | Sequence[str] | None = None,
    ) -> pd.DataFrame:
        """One row per release: what is annotated, and out of how many.

        Args:
            by: Split each release by aspect, evidence_class, iea_source, clade, genome or line.
            clade: Count this taxon only: an id or a name.
            rank: The rank at which `by="clade"` splits. The default is phylum.
        """
        pin = Pin(as_of, go_as_of, groups_as_of, evidence, vote, profile, line)
        return coverage(self, pin, by, clade, rank).to_pandas(date_as_object=False)

    def term_counts(
        self,
        terms: str | Sequence[str] = (),
        *,
        as_of: When | None = None,
        go_as_of: When | None = None,
        groups_as_of: When | None = None,
        evidence: str = Pin.evidence,
        vote: str = Pin.vote,
        profile: str | None = None,
        line: str | Sequence[str] | None = None,
    ) -> pd.DataFrame:
        """One row per release and term: how many groups have it.

        Args:
            terms: GO ids or names. The default is every term that a group has.
        """
        pin = Pin(as_of, go_as_of, groups_as_of, evidence, vote, profile, line)
        asked = [terms] if isinstance(terms, str) else terms
        return term_counts(self, pin, asked).to_pandas(date_as_object=False)

    def term_groups(
        self,
        term: str,
        *,
        as_of: When | None = None,
        go_as_of: When | None = None,
        groups_as_of: When | None = None,
        evidence: str = Pin.evidence,
        vote: str = Pin.vote,
        profile: str | None = None,
        line: str | Sequence[str] | None = None,
    ) -> pd.DataFrame:
        """One row per group that has `term`, a GO id or name, with its votes."""
        pin = Pin(as_of, go_as_of, groups_as_of, evidence, vote, profile, line)
        with self.read(pin) as session:
            return votes.term_groups(session, term).df()

    def trainable(
        self,
        *,
        min_groups: int = 50,
        just_short: int | None = None,
        as_of: When | None = None,
        go_as_of: When | None = None,
        groups_as_of: When | None = None,
        evidence: str = Pin.evidence,
        vote: str = Pin.vote,
        profile: str | None = None,
        line: str | Sequence[str] | None = None,
    ) -> pd.DataFrame:
        """One row per term that has had enough groups, with the release in which it first did.

        Args:
            min_groups: How many groups are enough.
            just_short: List instead the terms that lack at most so many in the last release.
        """
        pin = Pin(as_of, go_as_of, groups_as_of, evidence, vote, profile, line)
        return trainable(self, pin, min_groups, just_short).to_pandas(date_as_object=False)

    def diff(
        self,
        before: When,
        after: When,
        *,
        level: str = "proteins",
        terms: bool = False,
        rows: bool = False,
        term: str | None = None,
        as_of: When | None = None,
        go_as_of: When | None = None,
        groups_as_of: When | None = None,
        evidence: str = Pin.evidence,
        vote: str = Pin.vote,
        profile: str | None = None,
        line: str | Sequence[str] | None = None,
    ) -> pd.DataFrame:
        """The terms gained and lost between two dates: one row per cause.

        Args:
            before: A date or a year.
            after: A later one.
            level: Compare the terms of proteins or of groups, or the annotations as published.
            terms: Give one row per cause and term instead, with its proteins or groups counted.
            rows: Give one row per change instead.
            term: Give the rows of this term only: a GO id or name.
        """
        pin = Pin(as_of, go_as_of, groups_as_of, evidence, vote, profile, line)
        if not (rows or term):
            return diff_summary(self, pin, before, after, level, terms)[0].to_pandas()
        with self.read(pin) as session:
            return diff_rows(session, before, after, level, term).to_arrow_table().to_pandas()

    def why(
        self,
        group: str | int,
        term: str,
        *,
        as_of: When | None = None,
        go_as_of: When | None = None,
        groups_as_of: When | None = None,
        evidence: str = Pin.evidence,
        vote: str = Pin.vote,
        profile: str | None = None,
        line: str | Sequence[str] | None = None,
    ) -> pd.DataFrame:
        """One row per member and annotation that bears on a term, or per member without one.

        `votes`, `voters` and `has_term` repeat the outcome, and `attrs["verdict"]` words it.

        Args:
            group: A group's id or name, or a member's id, accession or gene symbol.
            term: A GO id or name.
        """
        pin = Pin(as_of, go_as_of, groups_as_of, evidence, vote, profile, line)
        with self.read(pin) as session:
            verdict, rows = votes.why(session, str(group), term)
            frame = rows.df()
        frame.attrs["verdict"] = verdict
        return frame

    def timeline(self, subject: str, *, line: str | Sequence[str] | None = None) -> pd.DataFrame:
        """A protein's annotations with their intervals, or the events in the life of a term.

        Args:
            subject: A protein's id or symbol, or a GO id or name.
        """
        with self.read(Pin(line=line)) as session:
            return timelines.timeline(session, subject).df()

    def conflicts(
        self,
        *,
        as_of: When | None = None,
        go_as_of: When | None = None,
        groups_as_of: When | None = None,
        evidence: str = Pin.evidence,
        vote: str = Pin.vote,
        profile: str | None = None,
        line: str | Sequence[str] | None = None,
    ) -> pd.DataFrame:
        """One row per pair of a NOT annotation and a positive one that it cancels."""
        pin = Pin(as_of, go_as_of, groups_as_of, evidence, vote, profile, line)
        with self.read(pin) as session:
            return session.frame("votes/conflicts")
