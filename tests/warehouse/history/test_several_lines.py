"""Beside another line, a line has the history that it has alone."""

import shutil

import pytest
import toy
from history_world import YEARS
from toy import answer, go, protein, row

from phylovault.warehouse import Warehouse, history


@pytest.fixture(scope="module")
def pair(world_of, tmp_path_factory):
    """A random history, its line's name, and a copy with a second line that shares one fact."""
    alone = world_of(0)
    [line] = answer(alone, "select distinct line from annotations")
    both = Warehouse(shutil.copy(alone.path, tmp_path_factory.mktemp("lines")), threads=1)
    for day, term in (("2011-06-01", 50), ("2012-01-15", 51), ("2012-01-20", 52)):
        rows = [row(number, term, taxon="taxon:77") for number in (1, 2, *range(100, 120))]
        toy.load_goa(both, rows, day, line="other")
    return alone, line, both


QUESTIONS = {
    "coverage": lambda w, **line: w.coverage(vote="annotated", **line),
    "term_counts": lambda w, **line: w.term_counts(vote="annotated", **line),
    "trainable": lambda w, **line: w.trainable(min_groups=2, vote="annotated", **line),
    "diff": lambda w, **line: w.diff(2011, 2012, terms=True, **line),
    "rows": lambda w, **line: w.diff(2011, 2013, level="annotations", rows=True, **line),
    "protein": lambda w, **line: w.timeline(protein(1), **line),
    "term": lambda w, **line: w.timeline(go(51), **line),
    "notices": lambda w, **line: w.sql("from notices", **line),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_chosen_line_answers_as_it_does_alone(pair, name):
    alone, line, both = pair
    assert QUESTIONS[name](both, line=line).equals(QUESTIONS[name](alone))


def test_coverage_merges_the_lines_or_sets_them_apart(pair):
    alone, line, both = pair
    merged, apart = both.coverage(), both.coverage("line")
    assert len(merged) == len(apart) == len(YEARS) + 3
    everyone = answer(both, "select distinct protein from protein_terms where protein like 'Z%'")
    assert merged["proteins_annotated"].iloc[-1] == len(everyone)
    assert apart[apart["line"] == "other"]["proteins"].tolist() == [22, 22, 22]
    own = apart[apart["line"] == line].drop(columns="line")
    assert own.to_numpy().tolist() == alone.coverage().to_numpy().tolist()


def test_releases_are_compared_within_their_line(pair):
    alone, line, both = pair
    story = history.diff_story(both, 2011, 2012)
    assert "Annotations of other went from 22 (2011-06-01) to 22 (2012-01-15): " in " ".join(story)
    assert (
        history.diff_story(alone, 2011, 2012)[0].replace("ns went", f"ns of {line} went") in story
    )
    before, after = (answer(both, "from protein_terms", as_of=year) for year in (2011, 2012))
    assert both.diff(2011, 2012)["net"].sum() == len(after) - len(before)
    assert "rows that cite it in other: 22 (22 new, 0 gone)" in set(both.timeline(go(51))["detail"])
    for name in ("annotation_turnover", "evidence_by_release", "returning_annotations"):
        found = history.run_query(both, name, {"top": 99} if "_turn" not in name else {})
        own = found[(found["line"] == line)].to_numpy().tolist()
        assert own == history.run_query(alone, name).to_numpy().tolist()
    survival = history.run_query(both, "annotation_survival", {"years": 1}).set_index("evidence")
    expected = history.run_query(alone, "annotation_survival", {"years": 1}).set_index("evidence")
    assert (survival - expected).loc["IDA", ["claims", "survived"]].tolist() == [22, 0]
