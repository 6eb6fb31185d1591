"""One entry in `labelling.py` is all that a new vote rule or evidence set takes."""

import pytest
import toy
from toy import answer, go, row

from phylovault.common.errors import InputError
from phylovault.queries import definitions
from phylovault.queries.labelling import EVIDENCE_SETS, VOTE_RULES, EvidenceSet, VoteRule


@pytest.fixture
def extended(warehouse, monkeypatch):
    mapped = "members semi join _member_accessions_at(as_of) using (group_no, member_no)"
    monkeypatch.setitem(VOTE_RULES, "mapped", VoteRule(mapped, "voters", "all mapped members"))
    monkeypatch.setitem(EVIDENCE_SETS, "similar", EvidenceSet("evidence = 'ISS'", "by similarity"))
    definitions.digest.cache_clear()
    toy.load_go(warehouse)
    groups = [[1, 2, None, None, None], [3, 4], [5, 6], [7]]
    toy.load_oma(warehouse, [{"AAAAA": members} for members in groups])
    rows = [row(1, 2), row(3, 2), row(5, 2), row(6, 4), row(7, 2, "ISS")]
    toy.load_goa(warehouse, rows, "2020-01-01")
    toy.load_goa(warehouse, [*rows, row(2, 3), row(4, 2, "ISS")], "2021-01-01")
    yield warehouse
    definitions.digest.cache_clear()


@pytest.mark.parametrize(
    ("options", "earlier", "later"),
    [
        ({}, {"2", "3"}, {"2", "3"}),
        ({"vote": "mapped"}, set(), {"1"}),
        ({"evidence": "similar"}, {"4"}, {"2", "4"}),
    ],
)
def test_every_question_follows_a_new_entry(extended, options, earlier, later):
    query, counts = f"select group_id from group_terms where term = '{go(2)}'", [earlier, later]
    assert [answer(extended, query, as_of=year, **options) for year in (2020, 2021)] == counts
    counts = list(map(len, counts))
    assert extended.coverage(**options)["groups_annotated"].tolist() == counts
    assert extended.term_counts(go(2), **options)["groups"].tolist() == counts
    assert set(extended.term_groups(go(2), **options)["group_id"]) == later
    changes = extended.diff(2020, 2021, level="groups", rows=True, **options)
    assert set(changes[changes["term"] == go(2)]["group_after"]) == later - earlier
    assert {g for g in "1234" if extended.why(g, go(2), **options)["has_term"][0]} == later


def test_errors_offer_the_new_entries(extended):
    with pytest.raises(InputError, match="Did you mean 'mapped'"):
        extended.coverage(vote="maped")
    with pytest.raises(InputError, match="Did you mean 'similar'"):
        extended.coverage(evidence="simlar")
