"""A connection to the warehouse, pinned to a day and to the labelling options."""

import logging
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

import duckdb
lazy import numpy as np
lazy import pandas as pd
lazy import pyarrow as pa

from ...common.dates import When, parse_day
from ...common.errors import InputError, QueryError, WarehouseError, listing, suggest
from ...queries import literal, sql_text
from ...queries.labelling import DEFAULT_EVIDENCE, DEFAULT_VOTE, EVIDENCE_SETS, VOTE_RULES
from . import unknown_terms
from .connection import Connection, Relation, on_disk_if_needed
from .sources import ANNOTATIONS
lazy from ...queries.user_sql import condition, pinned_query

log = logging.getLogger("phylovault")

PROFILES = ("members", "orthologs", "homologs")
LATEST = date.max


@dataclass(frozen=True)
class Pin:
    """What the relations show.

    Attributes:
        as_of: A date or a year. The default is the latest releases.
        go_as_of: Take the ontology from this date instead.
        groups_as_of: Take the groups from this date instead.
        evidence: The name of an evidence set, or a SQL condition on `annotations`. The default
            is `own` where the files of annotation tools are loaded, and else `paper`.
        vote: The name of a vote rule.
        profile: `members`, `orthologs` or `homologs`. The default is the widest loaded.
        line: The lines of annotations and group terms to read. The default is all.
    """

    as_of: When | None = None
    go_as_of: When | None = None
    groups_as_of: When | None = None
    evidence: str = DEFAULT_EVIDENCE
    vote: str = DEFAULT_VOTE
    profile: str | None = None
    line: str | Sequence[str] | None = None


class Year(datetime):
    """The day that a year stands for, at noon: the sign that each line takes its first release.

    It prints and compares as that day. See `_pinned_day` in `queries/rules/1_time.sql`.
    """

    def __str__(self) -> str:
        return str(self.date())

    def __lt__(self, other: date) -> bool:
        return self.toordinal() < other.toordinal()

    def __gt__(self, other: date) -> bool:
        return self.toordinal() > other.toordinal()

    def __le__(self, other: date) -> bool:
        return not self > other

    def __ge__(self, other: date) -> bool:
        return not self < other


def choice(option: str, value: str, known: Collection[str]) -> str:
    """One of an option's values, in any letter case."""
    if value.lower() not in known:
        raise InputError(f"unknown {option} {value!r}. {suggest(value, known)}")
    return value.lower()


class _Offer:
    """Rows that can be withdrawn: DuckDB holds what is registered until its transaction ends."""

    def __init__(self, table: pa.Table) -> None:
        self.schema = table.schema
        self.batches = table.to_batches(2**15)  # DuckDB gives each batch to one thread.

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        reader = pa.RecordBatchReader.from_batches(self.schema, self.batches)
        return reader.read_all().__arrow_c_stream__(requested_schema)


class Session:
    """Runs packaged statements, named by their path under `queries/`, and users' queries."""

    def __init__(self, db: Connection) -> None:
        self.db = db
        self.day = LATEST
        self._is_sealed = False
        self._told: set[str] = set()
        self._offered: dict[str, _Offer] = {}

    def run(self, name: str, /, **params: Any) -> Connection:
        return self.execute(sql_text(name), **params)

    def execute(self, script: str, /, **params: Any) -> Connection:
        """Run one or more statements, each with those of `params` that it names."""
        for statement in self.db.extract_statements(script):
            self.db.execute(statement, {name: params[name] for name in statement.named_parameters})
        return self.db

    def rows(self, name: str, /, **params: Any) -> list[tuple[Any, ...]]:
        return self.run(name, **params).fetchall()

    def value(self, name: str, /, **params: Any) -> Any:
        return self.rows(name, **params)[0][0]

    def frame(self, name: str, /, **params: Any) -> pd.DataFrame:
        return self.run(name, **params).df()

    def relation(self, name: str, /, **params: Any) -> Relation:
        """A result that can be written out without the time that importing pandas takes."""
        return self.db.sql(sql_text(name), params=params or None)

    def arrow(self, name: str, /, **params: Any) -> pa.Table:
        return self.relation(name, **params).to_arrow_table()

    def offer(self, **tables: pa.Table) -> None:
        """Let SQL read Arrow tables by name, and free those that had the names before."""
        for name, table in tables.items():
            if name in self._offered:
                self._offered[name].batches.clear()
            self._offered[name] = _Offer(table)
            self.db.register(name, self._offered[name])

    def set(self, **variables: Any) -> None:
        """Set variables, which SQL reads with `getvariable`."""
        for name, value in variables.items():
            self.db.execute(f"set variable {name} = ?", [value])

    def get(self, variable: str) -> Any:
        return self.db.execute("select getvariable(?)", [variable]).fetchall()[0][0]

    def day_of(self, when: When | None) -> date:
        """The day that a date or a year stands for; for None, a day after every release."""
        if when is None:
            return LATEST
        if isinstance(when, Year):
            return when
        text = str(when).strip()
        if len(text) == 4 and text.isdecimal() and int(text) > 0:
            [(day, has_second)] = self.rows("warehouse/year_start", year=int(text))
            if has_second:
                self.run("warehouse/first_releases")
                return Year(day.year, day.month, day.day, 12)
            return day
        return parse_day(when if isinstance(when, date) else text)

    def pin(self, pin: Pin) -> None:
        if pin.line or self.get("lines"):
            self.choose_lines(pin.line)
        self.day = self.day_of(pin.as_of)
        self.set(
            as_of=self.day,
            go_as_of=None if pin.go_as_of is None else self.day_of(pin.go_as_of),
            groups_as_of=None if pin.groups_as_of is None else self.day_of(pin.groups_as_of),
            vote=choice("vote rule", pin.vote, VOTE_RULES),
            profile=pin.profile and choice("profile", pin.profile, PROFILES),
        )
        self._pin_evidence(pin.evidence.strip())
        if (pin.as_of, pin.go_as_of, pin.groups_as_of) != (None, None, None):
            self._tell_stand_ins(self.day)
        if pin.profile:
            self._check_profile(pin.profile.lower())

    def lines(self) -> list[str]:
        """The names of all lines of annotations and group terms."""
        return [line for (line,) in self.rows("warehouse/lines")]

    def choose_lines(self, asked: str | Sequence[str] | None) -> None:
        """Read only these lines, given as a list or separated by commas; all for None."""
        known = {line.lower(): line for line in self.lines()}
        text = asked if isinstance(asked, str) else ",".join(asked or ())
        names = [name.strip() for name in text.split(",") if name.strip()]
        for name in names:
            if name.lower() not in known:
                raise InputError(f"there is no line {name!r}. {suggest(name, known.values())}")
        self.run("warehouse/choose_lines", lines=[known[name.lower()] for name in names] or None)

    def _pin_evidence(self, evidence: str) -> None:
        self.db.execute("drop macro table if exists temp.main._evidence_at")
        if evidence.lower() == DEFAULT_EVIDENCE:
            evidence = "own" if self.value("tool_proteins/are_loaded") else "paper"
        if evidence.isidentifier():
            self.set(evidence=choice("evidence set", evidence, EVIDENCE_SETS))
            return
        if re.fullmatch(r"[A-Z]{2,3}([,;|+] ?[A-Z]{2,3})+", evidence):
            codes = ", ".join(map(literal, re.findall("[A-Z]+", evidence)))
            raise InputError(f'to list evidence codes, write --evidence "evidence in ({codes})".')
        self.set(evidence=None)  # Only a named set has a value, which is how the SQL tells.
        with user_errors("the evidence condition"):
            macro = sql_text("warehouse/custom_evidence").format(condition=condition(evidence))
            self.db.execute(macro)
            self.db.execute("describe from _evidence_at(_pinned_day())").fetchall()

    def keep_to_pinned_day(self) -> None:
        """Speed up a session that asks about no other day. An evidence condition might."""
        if self.get("evidence"):
            self.run("history/only_pinned_day")

    def check_terms(self, day: date | None = None) -> None:
        """Say how many annotations cite terms that the ontology lacks; refuse if most terms are.

        Everything that labels calls it first. `day` is the pinned one unless it is given.
        """
        if (topic := f"terms of {day or self.day}") not in self._told:
            counts = unknown_terms.count(self.db, day or self.day).fetchall()
            unknown_terms.tell(counts, is_chosen=self.get("go_as_of") is not None)
            self._told.add(topic)

    def _check_profile(self, profile: str) -> None:
        widest = self.releases_in_force().get("groups", {}).get("profile")
        if widest and PROFILES.index(profile) > PROFILES.index(widest):
            raise WarehouseError(
                f"the groups release allows {widest} profiles, not {profile}: "
                "those need its pairs or HOGs to be loaded with it."
            )

    def releases_in_force(self, day: date | None = None) -> dict[str, dict[str, Any]]:
        """By source: its latest `date`, `stands_in`, `profile`, `simulated` and `lines`."""
        names = ("date", "stands_in", "profile", "simulated", "lines")
        rows = self.rows("warehouse/in_force", day=day or self.day)
        return {source: dict(zip(names, row, strict=True)) for source, *row in rows}

    def _tell_stand_ins(self, day: date) -> None:
        first = self.value("warehouse/first_annotations")
        if first and day < first and ANNOTATIONS not in self._told:
            self._told.add(ANNOTATIONS)
            log.warning("no annotations are as early as %s; the first are of %s", day, first)
        for source, release in self.releases_in_force(day).items():
            if release["stands_in"] and source not in self._told:
                self._told.add(source)
                log.warning(
                    "no %s release is that early, so the earliest (%s) stands in",
                    source,
                    release["date"],
                )

    def taxon(self, id_or_name: int | str) -> int:
        """The current id of a taxon, in the pinned taxonomy."""
        text = str(id_or_name).strip()
        number = int(text) if text.isdecimal() and len(text) < 10 else None
        found = self.rows("warehouse/find_taxon", text=text, id=number)
        if len(found) == 1:
            return found[0][0]
        # Bacteria and Bacillus are also stick insects.
        meant = [
            row for row in found if self.value("warehouse/is_meant", taxon=row[0], rank=row[2])
        ]
        if len(meant) == 1:
            if meant[0][2] not in ("superkingdom", "domain"):
                log.warning("several taxa are named %s; %d holds genomes", text, meant[0][0])
            return meant[0][0]
        if found:
            options = listing(f"{taxon} ({rank})" for taxon, _, rank in found)
            raise InputError(f"several taxa are named {text!r}. Give one id: {options}.")
        if "taxonomy" not in self.releases_in_force():
            raise WarehouseError(f"finding taxon {text} needs a taxonomy. Run `load taxonomy`.")
        names = [] if number else self.rows("warehouse/similar_taxa", text=text)
        hint = suggest(text, [name for (name,) in names if name]) if names else "Check the id."
        raise InputError(f"the taxonomy has no taxon {text!r}. {hint}")

    def seal(self) -> None:
        """Cut the session off from every file but the warehouse, for SQL from other people."""
        self._is_sealed = True
        self.db.execute("set enable_external_access = false")

    def checked(self, query: str) -> str:
        """A user's query, ready to run: one statement, no writes, its time travel rewritten."""

        def day_of(version: str) -> date:
            day = self.day_of(version)
            self._tell_stand_ins(day)
            return day

        text = pinned_query(query, day_of, self.check_terms, may_read_files=not self._is_sealed)
        # DuckDB's own parser has the last word. It reads a pivot as one MULTI statement.
        with user_errors():
            kinds = [statement.type.name for statement in self.db.extract_statements(text)]
        if kinds not in (["SELECT"], ["MULTI"]):
            raise QueryError("only one query is accepted here.")
        return text

    def sql(self, query: str, params: Mapping[str, Any] | None = None) -> pd.DataFrame:
        """Run a user's query, with `params` bound to its `$names`."""
        if isinstance(params, Mapping):  # A DataFrame's numbers are NumPy's, which DuckDB refuses.
            params = {k: v.item() if isinstance(v, np.number) else v for k, v in params.items()}
        with user_errors():
            text = self.checked(query)
            return on_disk_if_needed(self.db, lambda: self.db.execute(text, params).df())


@contextmanager
def user_errors(place: str = "the query") -> Iterator[None]:
    """Report DuckDB's complaints about a user's SQL as the user's mistake."""
    try:
        yield
    except duckdb.InterruptException, duckdb.OutOfMemoryException:
        raise
    except duckdb.PermissionException:
        raise QueryError(f"{place} may read the warehouse, but not files.") from None
    except duckdb.Error as error:
        raise QueryError(f"{place} failed. {error}") from None
