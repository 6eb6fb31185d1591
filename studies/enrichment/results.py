"""Test every term of one release."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from math import exp

from ...warehouse.storage.session import Session
from .genes import Subject
from .statistics import Counts, log_p, q_values


@dataclass
class Result:
    """Terms are numbers, and genes are the ids that the user wrote."""

    listed: dict[int, str]  # by key: the genes that count
    annotated: set[int]  # the keys of the listed genes that have a term, in the background or not
    n_background: int
    counts: dict[int, Counts]
    genes: dict[int, list[str]]  # of the terms that have any
    max_q: float

    def __post_init__(self) -> None:
        self.p = {term: exp(log_p(counts)) for term, counts in self.counts.items()}
        self.q = dict(zip(self.p, q_values(list(self.p.values())), strict=True))
        self.enriched = {term for term in self.genes if self.q[term] <= self.max_q}
        self.folded_into: dict[int, int] = {}

    def counts_of(self, term: int) -> Counts:
        n_listed = len(self.listed)
        return self.counts.get(term) or Counts(0, n_listed, 0, self.n_background - n_listed)

    @property
    def shown(self) -> set[int]:
        return self.enriched - self.folded_into.keys()

    def columns(self, term: int) -> dict[str, object]:
        counts = self.counts_of(term)
        return {
            "study_count": counts.listed,
            "background_count": counts.total,
            "fold": counts.fold,
            "p_value": self.p.get(term, 1.0),
            "q_value": self.q.get(term, 1.0),
            "study_size": len(self.listed),
            "background_size": self.n_background,
            "genes": ", ".join(self.genes.get(term, ())),
        }


def enrichment_at(session: Session, subject: Subject, day: date, max_q: float) -> Result:
    """Pin a day, and test its terms. The table `labels` then holds the background's terms."""
    session.set(as_of=day)
    session.run(f"enrichment/label_{subject.level}")
    lists = [genes for genes in (subject.listed, subject.background) if genes]
    keys = [key for genes in lists for keys in genes.keys.values() for key in keys]
    annotated = dict(session.rows("enrichment/annotated", keys=keys))
    listed = has_terms = subject.listed.among(annotated)
    if subject.background:
        background = subject.background.among(annotated)
        listed = {key: text for key, text in listed.items() if key in background}
        session.run("enrichment/keep_background", keys=list(background))
    elif subject.level == "proteins":
        # A release may describe a gene twice, under the ids of two databases.
        database = next(iter(Counter(map(annotated.get, listed)).most_common(1)), ("",))[0]
        listed = {key: text for key, text in listed.items() if annotated[key] == database}
        session.run("enrichment/keep_database", database=database)

    size, counts, genes = session.value("enrichment/size"), {}, {}
    order = {key: position for position, key in enumerate(listed)}
    for term, total, own in session.rows("enrichment/counts", keys=list(listed)):
        own = own or []
        counts[term] = Counts(len(own), len(listed), total - len(own), size - len(listed))
        if own:
            genes[term] = [listed[key] for key in sorted(own, key=order.__getitem__)]
    result = Result(listed, set(has_terms), size, counts, genes, max_q)
    _fold(session, result)
    return result


def _fold(session: Session, result: Result) -> None:
    """A term says nothing new if a term below it has all of its listed genes."""
    pairs = session.rows("enrichment/ancestry", terms=list(result.enriched))
    alike = [(low, high) for low, high in pairs if result.genes[low] == result.genes[high]]
    folded = {high for _, high in alike}
    for low, high in sorted(alike, key=lambda pair: (result.p[pair[0]], pair)):
        if low not in folded:
            result.folded_into.setdefault(high, low)
