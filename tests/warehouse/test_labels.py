"""From annotation to label: evidence, NOT, propagation and the vote."""

import random
from collections import Counter

import pytest
import toy
from toy import ROOT, answer, go, load_go, load_goa, load_oma, protein, row, write_oma

from phylovault import etl


def test_a_not_row_reaches_descendants_and_never_ancestors(warehouse, cases):
    etl.load_go(warehouse, cases / "not-qualifier/go.obo")
    etl.load_goa(warehouse, cases / "not-qualifier/in.gaf", date="2021-01-01")
    negated = answer(warehouse, "select protein from annotations where negated")
    assert negated == {"Z9ZZ01", "Z9ZZ02", "Z9ZZ03", "Z9ZZ05"}
    assert answer(warehouse, "from protein_terms") == {("Z9ZZ04", go(1)), ("Z9ZZ04", go(2))}


def test_a_not_row_outside_the_evidence_set_cancels_nothing(warehouse):
    load_go(warehouse)
    load_goa(warehouse, [row(1, 1), row(1, 1, "ISS", qualifier="NOT")])
    assert answer(warehouse, "select term from protein_terms") == {go(1)}
    assert not answer(warehouse, "from protein_terms", evidence="curated")


def test_half_the_members_is_enough_and_each_votes_once(warehouse, cases, tmp_path):
    case = cases / "oma-mapping-votes"
    for name in ("groups.txt", "uniprot.txt"):
        (tmp_path / f"oma-{name}").write_bytes((case / name).read_bytes())
    etl.load_go(warehouse, case / "go.obo")
    etl.load_goa(warehouse, case / "in.gaf", date="2013-01-01")
    etl.load_oma(warehouse, tmp_path, date="2013-01-01")
    assert answer(warehouse, "select group_id, term, votes, voters from group_terms") == {
        ("1", go(1), 2, 4),
        ("1", go(2), 2, 4),
    }


def test_an_accession_that_is_gone_votes_through_its_sole_primary(warehouse, tmp_path):
    load_go(warehouse)
    load_goa(warehouse, [row(3, 4), row(10, 1), row(11, 1)])
    load_oma(warehouse, [{"TOYAA": [n]} for n in (1, 2, 3)])
    pairs = [(1, 10), (2, 10), (2, 11), (3, 10)]
    (path := tmp_path / "sec_ac.txt").write_text(
        "".join(f"{protein(a)} {protein(b)}\n" for a, b in pairs)
    )
    etl.load_accessions(warehouse, path, date="2020-01-01")
    assert answer(warehouse, "select group_id, term from group_terms") == {
        ("1", go(1)),
        ("3", go(4)),
    }


def test_a_member_mapped_to_an_isoform_votes_when_that_isoform_is_annotated(warehouse, tmp_path):
    load_go(warehouse)
    load_goa(warehouse, [row(1, 1)], "2020-01-01")
    load_goa(warehouse, [row(f"{protein(1)}-2", 1)], "2021-01-01")
    folder = write_oma(tmp_path / "oma", [{"TOYAA": [1]}, {"TOYAA": [1]}])
    mapping = folder / "oma-uniprot.txt"
    mapping.write_text(mapping.read_text().removesuffix("\n") + "-2\n")
    etl.load_oma(warehouse, folder, date="2000-01-01")
    assert answer(warehouse, "select group_id from group_terms", as_of=2020) == {"1"}
    assert answer(warehouse, "select group_id from group_terms", as_of=2021) == {"1", "2"}


def test_group_terms_apply_only_to_the_groups_in_force_on_their_date(warehouse, tmp_path):
    load_go(warehouse)
    (path := tmp_path / "terms.tsv").write_text(f"group\tterm\n1\t{go(2)}\n")
    etl.load_group_terms(warehouse, path, date="2011-01-01")
    for day in ("2012-01-01", "2010-01-01"):
        load_oma(warehouse, [{"TOYAA": [1]}], date=day)
    query = "select term from group_terms"
    assert answer(warehouse, query, as_of=2011) == {go(1), go(2)}
    assert not answer(warehouse, query, as_of=2010) | answer(warehouse, query, as_of=2012)
    assert answer(warehouse, query, groups_as_of=2010) == {go(1), go(2)}


def test_unresolved_ids_are_counted_and_stay_as_published(warehouse):
    load_go(warehouse, {1: [ROOT], 2: []}, {1: [f"alt_id: {go(5)}"], 2: ["is_obsolete: true"]})
    load_goa(warehouse, [row(1, 2), row(2, 2), row(1, 5), row(1, 7)])
    assert answer(warehouse, "select term, reason, annotations from unresolved_terms") == {
        (go(2), "obsolete", 2),
        (go(7), "unknown", 1),
    }
    assert go(5) in answer(warehouse, "select distinct term from annotations")
    assert answer(warehouse, "select term from protein_terms") == {go(1)}


EVIDENCE_SETS = {
    "paper": {"IDA", "IEA"},
    "experimental": {"IDA"},
    "curated": {"IDA", "ISS"},
    "all": {"IDA", "IEA", "ISS", "ND"},
    "evidence in ('ISS', 'ND') and taxon = 9000001": {"ISS", "ND"},
}


def plain_protein_terms(facts, parents, codes):
    def closure(term):
        return {term}.union(*map(closure, parents.get(term, [])))

    selected = [(p, t, negated) for p, t, code, negated in facts if code in codes]
    denied = {(p, t) for p, t, negated in selected if negated}
    return {
        (p, label)
        for p, t, _ in selected
        if not any((p, above) in denied for above in closure(t))
        for label in closure(t) - {ROOT}
    }


def plain_group_terms(groups, protein_terms, vote):
    for number, group in enumerate(groups, 1):
        voters = [
            {t for p, t in protein_terms if p in (member or ())}
            for members in group.values()
            for member in members
        ]
        voters = [terms for terms in voters if terms or vote == "members"]
        for term, votes in Counter(t for terms in voters for t in terms).items():
            if 2 * votes >= len(voters):
                yield str(number), go(term), votes, len(voters)


@pytest.mark.parametrize("seed", [0, 1, *toy.slow(*range(2, 4))])
def test_the_views_agree_with_a_plain_reference(warehouse, seed):
    chance = random.Random(seed)
    parents = {n: {chance.choice([ROOT, *range(1, n)]) for _ in range(2)} for n in range(1, 12)}
    codes = sorted(EVIDENCE_SETS["all"])
    facts = [
        (
            chance.randrange(40),
            chance.choice([ROOT, *parents]),
            chance.choice(codes),
            chance.random() < 0.1,
        )
        for _ in range(200)
    ]

    def member():
        return tuple(chance.sample(range(45), chance.choice([0, 1, 1, 1, 2]))) or None

    groups = [{"TOYAA": [member() for _ in range(size)]} for size in (1, 2, 3, 4, 5, 64, 65, 200)]
    load_go(warehouse, parents)
    load_goa(warehouse, [row(p, t, code, qualifier="NOT" * no) for p, t, code, no in facts])
    load_oma(warehouse, groups)
    for evidence, codes in EVIDENCE_SETS.items():
        expected = plain_protein_terms(facts, parents, codes)
        assert answer(warehouse, "from protein_terms", evidence=evidence) == {
            (protein(p), go(t)) for p, t in expected
        }
        for vote in ("members", "annotated"):
            query = "select group_id, term, votes, voters from group_terms"
            found = answer(warehouse, query, evidence=evidence, vote=vote)
            assert found == set(plain_group_terms(groups, expected, vote))
