"""From the ids in a list to the proteins of one organism, or to groups."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from ...common.errors import InputError, listing
from ...common.organisms import find_organism, organism_of, organisms
from ...warehouse.history.lookup import group_names, match_groups, require_groups
from ...warehouse.storage.session import Session, choice

log = logging.getLogger("phylovault")

LEVELS = ("proteins", "groups")
SYNONYM = 5  # the last rank of `enrichment/candidates`
MOST_LISTED = 100
_REASONS = {
    "unknown": "are unknown",
    "ambiguous": "are ambiguous",
    "other_organism": "are of another organism",
    "unannotated": "have no term from this evidence",
    "not_in_background": "are not in the background",
}


class Candidate(NamedTuple):
    """A protein that an id may stand for."""

    rank: int
    other_case: bool
    key: int
    protein: str
    database: str  # empty for UniProt
    is_current: bool
    taxa: list[int]  # the latest first

    @property
    def organism(self) -> str:
        """Proteins that a tool annotated have no taxon, and carry their genome as a prefix."""
        if taxon := next(filter(None, self.taxa), None):
            return organism_of(taxon) or f"taxon {taxon}"
        return self.database or "no taxon"


@dataclass
class Genes:
    """Each id's keys, closest first: a gene may have had other keys in other releases."""

    keys: dict[str, list[int]] = field(default_factory=dict)
    left_out: dict[str, list[str]] = field(default_factory=lambda: {why: [] for why in _REASONS})
    choices: dict[str, list[str]] = field(default_factory=dict)  # of each ambiguous id

    def among(self, annotated: Mapping[int, str]) -> dict[int, str]:
        """One release's key for each gene, with the first id that names it."""
        found: dict[int, str] = {}
        for text, keys in self.keys.items():
            for key in [key for key in keys if key in annotated][:1]:
                found.setdefault(key, text)
        return found

    def add(self, text: str, choices: list[str], keys: list[int]) -> None:
        if len(choices) > 1:
            self.left_out["ambiguous"].append(text)
            self.choices[text] = choices
        elif keys:
            self.keys[text] = keys
        else:
            self.left_out["unknown"].append(text)

    def tell_left_out(self, of: str, *reasons: str) -> None:
        for why in reasons or _REASONS:
            if texts := self.left_out[why]:
                shown = (
                    f"{x} ({listing(self.choices[x])})" if x in self.choices else x for x in texts
                )
                ids = listing(shown, MOST_LISTED)
                log.warning("left out of %s, as they %s: %s", of, _REASONS[why], ids)
        if dates := [x for x in self.left_out["unknown"] if re.fullmatch(r"\d+-[A-Z][a-z]{2}", x)]:
            log.warning("a spreadsheet seems to have made dates of symbols: %s", listing(dates))


class Subject(NamedTuple):
    """A list and its background. The table `population` holds all that either may contain."""

    level: str
    organism: str | None
    listed: Genes
    background: Genes | None


def resolve(
    session: Session,
    listed: Sequence[str],
    background: Sequence[str] | None,
    organism: str | int | None,
    level: str | None,
) -> Subject:
    """Without a `level`, ids are proteins unless most are unknown and more of them name groups."""
    level = level and choice("level", level.lower().removesuffix("s") + "s", LEVELS)
    texts, found = list(dict.fromkeys([*listed, *(background or ())])), defaultdict(list)
    if level != "groups":
        for text, *candidate in session.rows("enrichment/candidates", texts=texts):
            found[text].append(Candidate(*candidate))
    known = sum(text in found for text in listed)
    if level == "groups":
        require_groups(session)
    if level == "groups" or (not level and 2 * known <= len(listed)):
        groups = match_groups(session, texts)
        if sum(bool(groups[text]) for text in listed) > known:
            rest = _groups(session, background, groups) if background else None
            return Subject("groups", None, _groups(session, listed, groups), rest or None)
    if not known:
        examples = listing(name for (name,) in session.rows("enrichment/example_ids"))
        raise InputError(
            f"none of the list's ids is known: {listing(listed)}. The warehouse has ids like "
            f"{examples or 'none: load annotations first'}."
        )
    own = _choose_organism([found[text] for text in listed], organism)
    ours = [each for text in listed for each in found[text] if each.organism == own]
    databases = Counter(each.database for each in ours if each.is_current)
    lists = [
        _proteins(ids, found, own, databases, any_organism=background is not None) if ids else None
        for ids in (listed, background)
    ]
    if lists[1]:
        keys = {key for genes in lists if genes for keys in genes.keys.values() for key in keys}
        session.run("enrichment/given_population", keys=sorted(keys))
    else:
        taxa = {taxon for each in ours for taxon in each.taxa if taxon}
        taxa.update(taxon for each in organisms() if each.name == own for taxon in each.taxa)
        genome = None if taxa else ours[0].database
        session.run("enrichment/population", taxa=sorted(taxa) or [0], genome=genome)
    return Subject("proteins", own, lists[0] or Genes(), lists[1] or None)


def _choose_organism(found: list[list[Candidate]], asked: str | int | None) -> str:
    """The one that has the most of the ids; among equals, as spelt and not as synonyms."""
    scores: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for candidates in found:
        for name in {each.organism for each in candidates}:
            scores[name][0] += 1
        for name in {x.organism for x in candidates if x.rank < SYNONYM and not x.other_case}:
            scores[name][1] += 1
    ranked = sorted(scores, key=lambda name: (scores[name], name), reverse=True)
    options = listing((f"{name} ({scores[name][0]} ids)" for name in ranked), 10)
    if asked is None:
        if len(ranked) > 1 and scores[ranked[0]] == scores[ranked[1]]:
            raise InputError(f"the list fits several organisms: {options}. Name one by --organism.")
        return ranked[0]
    spellings = {str(asked).strip().lower(), f"taxon {asked}"}
    if not spellings & {name.lower() for name in ranked}:
        with suppress(InputError):
            spellings.add(find_organism(asked).name)
    for name in ranked:
        if name.lower() in spellings:
            return name
    raise InputError(f"none of the list's ids is of {asked}. They fit {options}.")


def _proteins(
    texts: Iterable[str],
    found: Mapping[str, list[Candidate]],
    organism: str,
    databases: Counter[str],
    *,
    any_organism: bool,
) -> Genes:
    def distance(each: Candidate) -> tuple[object, ...]:
        """A gene that two databases describe is one gene, which the list's database stands for."""
        return each.rank, each.other_case, -databases[each.database], bool(each.database)

    genes = Genes()
    for text in texts:
        own = [each for each in found[text] if each.organism == organism]
        if found[text] and not own and not any_organism:
            genes.left_out["other_organism"].append(text)
            continue
        candidates = sorted(own or found[text], key=lambda each: (distance(each), each.key))
        current = [each for each in candidates if each.is_current]
        best = [each for each in current if distance(each) == distance(current[0])]
        kept = [each for each in candidates if each in best or not each.is_current]
        genes.add(text, [each.protein for each in best], [each.key for each in kept])
    return genes


def _groups(session: Session, texts: Sequence[str], found: Mapping[str, list[int]]) -> Genes:
    names = group_names(session, {n for text in texts if found[text][1:] for n in found[text]})
    genes = Genes()
    for text in texts:
        genes.add(text, [names[n][0] for n in found[text] if n in names], found[text])
    return genes
