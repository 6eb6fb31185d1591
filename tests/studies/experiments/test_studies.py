"""What each study varies, stores and concludes."""

import shutil

import numpy as np
import pandas as pd
import pytest
import toy
from scipy import stats
from sklearn.metrics import average_precision_score
from study_world import EARLY, GENOMES, GROUPS, MIN_GROUPS, PHYLUM, STRAINS, voted
from toy import answer, go

from phylovault import etl
from phylovault.models import make_model
from phylovault.studies.experiments import STUDIES, run_all_studies, run_study
from phylovault.studies.experiments.figures import study_figures
from phylovault.studies.snapshots import weights_of
from phylovault.warehouse import Warehouse

QUICK = {"trees": 20, "repeats": 3}


@pytest.fixture(scope="module")
def studied(world_file, tmp_path_factory):
    path = shutil.copy(world_file, tmp_path_factory.mktemp("studied") / "w.duckdb")
    warehouse = Warehouse(path, threads=1)
    results = run_all_studies(warehouse, **QUICK, sizes=[3, 9], strains=3, fractions=[0.01, 0.7])
    assert [result.study for result in results] == [f"{kind}-toy" for kind in STUDIES]
    return warehouse


def rows_of(warehouse, relation, kind, condition="true"):
    return warehouse.sql(f"from {relation} where study = '{kind}-toy' and {condition}")


def test_a_cell_scores_as_a_forest_on_its_genomes_alone(studied, snapshot):
    where = "selection = 'random' and n_genomes = 9 and repeat = 2"
    [genomes] = rows_of(studied, "study_cells", "genomes", where)["genomes"]
    X, Y = snapshot.X[:, [GENOMES.index(genome) for genome in genomes]], snapshot.Y.toarray()
    forest = make_model("forest", trees=20, term_weights=weights_of(snapshot), seed=2).fit(X, Y)
    scored = ~np.isnan(forest.oob_scores_[:, 0])
    expected = average_precision_score(Y[scored], forest.oob_scores_[scored], average=None)
    stored = rows_of(studied, "study_scores", "genomes", where).sort_values("term")
    np.testing.assert_allclose(stored["auprc"], expected)


@pytest.mark.parametrize("repeats", [3, 11])
def test_intervals_are_students_over_repeats(world, repeats):
    summary = run_study(world, "genomes", trees=5, repeats=repeats, sizes=[3]).summary
    scores = rows_of(world, "study_scores", "genomes", "selection = 'random'")
    means = scores.groupby("repeat")["auprc"].mean()
    [random] = summary[summary["selection"] == "random"].itertuples()
    margin = stats.t.ppf(0.975, repeats - 1) * stats.sem(means)
    assert random.mean_auprc == pytest.approx(means.mean())
    assert random.high - random.low == pytest.approx(2 * margin, rel=1e-3)
    assert summary["low"].isna().sum() == 2


def test_studies_share_cells(studied):
    query = "select distinct cell from study_cells where n_genomes = 14 and arm in "
    arms = "('dated', 'releases', 'all annotations', 'all genomes')"
    assert len(answer(studied, query + arms)) == 1


def test_enough_genomes_are_the_fewest_within_five_percent(studied):
    summary = rows_of(studied, "study_summary", "genomes")
    least = 0.95 * summary["mean_auprc"].iloc[-1]
    [finding] = rows_of(studied, "study_findings", "genomes", "finding like 'enough%'").itertuples()
    assert finding.value == summary["n_genomes"][summary["mean_auprc"] >= least].min() < 14
    cells = rows_of(studied, "study_cells", "genomes")
    same = cells["position"][cells["genomes"].map(list).map(list(finding.genomes).__eq__)].iloc[0]
    assert (
        rows_of(studied, "study_scores", "genomes", f"position = {same}")["auprc"].mean() >= least
    )


@pytest.mark.parametrize(
    ("arm", "genome_year", "annotation_year", "genomes", "voters"),
    [
        ("dated", 2010, 2010, EARLY, EARLY),
        ("releases", 2010, 2010, EARLY, EARLY),
        ("dated", 2012, 2012, GENOMES, GENOMES),
        ("crossed", 2010, 2012, EARLY, EARLY),
        ("crossed", 2012, 2010, GENOMES, EARLY),
    ],
)
def test_growth_labels_each_year_as_plain_python_does(
    studied, arm, genome_year, annotation_year, genomes, voters
):
    where = f"(arm, genome_year, annotation_year) = ('{arm}', {genome_year}, {annotation_year})"
    [cell] = rows_of(studied, "study_cells", "growth", where).itertuples()
    expected = voted(annotation_year, voters)
    assert (list(cell.genomes), cell.n_groups) == (genomes, len(set().union(*expected.values())))
    scores = rows_of(studied, "study_scores", "growth", f"{where} and term_set = 'latest'")
    counts = dict(zip(scores["term"], (scores["prevalence"] * cell.n_groups).round(), strict=True))
    assert counts == {term: len(expected.get(term, ())) for term in voted()}
    assert ((scores["auprc"] > 0) == scores["trainable"]).all()


def test_growth_has_three_term_sets_and_follows_a_changed_id(studied):
    scores = rows_of(studied, "study_scores", "growth")
    early = set(voted(2010, EARLY))
    assert go(6) in early and go(4) not in early
    assert scores.groupby("term_set")["term"].agg(set).to_dict() == {
        "latest": set(voted()),
        "always": early,
        "prokaryotic": {*voted(), go(7)},
    }


def test_genomes_and_annotations_explain_the_whole_gain(studied):
    crossed = rows_of(studied, "study_summary", "growth", "arm = 'crossed' and term_set = 'latest'")
    old, new_annotations, new_genomes, new = crossed["mean_auprc"]
    found = rows_of(studied, "study_findings", "growth", "arm = 'crossed'")
    gains = dict(zip(found["finding"], found["value"], strict=True))
    assert gains["gain from genomes"] == pytest.approx(
        (new_genomes - old + new - new_annotations) / 2
    )
    assert sum(gains.values()) == pytest.approx(new - old)


def test_with_one_year_of_group_terms_only_the_genomes_grow(warehouse, tmp_path):
    toy.load_go(warehouse)
    cells = [(n, genome) for n, group in enumerate(GROUPS) for genome in group]
    table = pd.crosstab(*map(pd.Series, zip(*cells, strict=True)), rownames=["group"])
    table.to_csv(profiles := tmp_path / "profiles.csv")
    days = [f"{genome},{2003 if genome in EARLY else 2007}-06-01\n" for genome in GENOMES]
    (genomes := tmp_path / "genomes.csv").write_text("genome,first_released\n" + "".join(days))
    given = [f"{n},{go(3 + n % 2)}\n" for n in range(len(GROUPS))]
    (terms := tmp_path / "terms.csv").write_text("group,term\n" + "".join(given))
    (listed := tmp_path / "listed.txt").write_text(f"{go(4)}\n{go(99)}\n")
    etl.load_groups(warehouse, profiles, genomes=genomes, date="2014-01-01")
    etl.load_group_terms(warehouse, terms, date="2014-01-01")
    run_study(warehouse, "growth", trees=5, min_groups=MIN_GROUPS, term_list=listed)
    query = "select genome_year, annotation_year, n_genomes, n_groups from study_cells"
    n_early = len({n for n, genome in cells if genome in EARLY})
    assert n_early < len(GROUPS)
    assert answer(warehouse, query) == {(2004, 2014, 6, n_early), (2008, 2014, 14, len(GROUPS))}
    assert answer(
        warehouse, "select distinct term from study_scores where term_set = 'listed'"
    ) == {go(4)}


def test_undated_genomes_of_a_later_release_stand_in(world, cli, caplog):
    for day in ("2009-12-31", "2011-12-31"):
        assert cli("releases", "drop", "groups", day).status == 0
    toy.load_oma(world, GROUPS, date="2020-01-01")
    summary = run_study(world, "growth", "toy", trees=5).summary
    assert set(summary["arm"]) == {"dated"}
    assert set(summary["n_genomes"]) == {len(GENOMES)}
    assert "those of 2020-01-01 stand in" in caplog.text


def test_thinned_terms_that_cannot_be_trained_score_zero(studied):
    where = "term_set = 'snapshot' and selection = 'all'"
    summary = rows_of(studied, "study_summary", "annotations", where)
    assert summary["fraction"].tolist() == [0.01, 0.7, 1]
    assert set(summary["n_terms"]) == {len(voted())}
    assert summary.loc[0, ["n_trainable", "mean_auprc"]].tolist() == [0, 0]


def test_a_clade_meets_sets_of_its_own_size(studied):
    cells = rows_of(studied, "study_cells", "clades", "arm = 'Toyota'")
    assert cells["selection"].tolist() == ["clade", "diverse", "random", "random", "random"]
    assert (list(cells["genomes"][0]), set(cells["n_genomes"])) == (PHYLUM, {len(PHYLUM)})


def test_strains_are_added_to_the_same_random_genomes(studied):
    genomes = rows_of(studied, "study_cells", "strains")["genomes"].map(set)
    assert len(genomes) == 2 * 3 * 2
    for with_strains, without in zip(genomes[::2], genomes[1::2], strict=True):
        assert with_strains - set(STRAINS) == without
        assert len(with_strains - without) == 3


def test_every_study_has_a_figure_that_owns_up_to_simulated_data(studied, warehouse):
    shutil.copy(studied.path, warehouse.path)
    with warehouse.write() as session:
        session.db.execute("update store.studies set simulated = kind <> 'clades'")
        figures = study_figures(session)
    assert [slug for slug, _, _ in figures] == [f"study-{kind}-toy" for kind in STUDIES]
    for slug, caption, figure in figures:
        assert all(panel.has_data() for panel in figure.axes)
        simulated = "clades" not in slug
        assert caption.startswith("Simulated") == simulated == bool(figure.get_supxlabel())


def test_the_command_prints_its_answer_and_writes_its_files(world, cli, tmp_path):
    (listed := tmp_path / "mine.txt").write_text("TOYAB\nTOYAM\n")
    quick = ["--trees", 20, "--repeats", 1, "--figures", tmp_path / "out"]
    status, out, _ = cli("study", "genomes", "--sizes", "3,13", *quick)
    assert (status, "genomes are enough" in out) == (0, True)
    enough = (tmp_path / "out/study-genomes-toy-enough-with-all-annotations.txt").read_text()
    assert len(enough.split()) == 13 and set(enough.split()) < set(GENOMES)
    assert (tmp_path / "out/study-genomes-toy.png").read_bytes().startswith(b"\x89PNG")

    sets = ["--clade", "ludota", "--genome-list", listed, "--name", "../mine"]
    rows = cli("study", "clades", "toy", *sets, *quick, "--format", "json").rows
    sizes = {row["arm"]: row["n_genomes"] for row in rows}
    assert sizes == {"Ludota": 4, "mine.txt": 2, "all genomes": 14}
    assert (tmp_path / "out/study-mine.svg").exists()


def test_all_goes_on_past_what_the_data_cannot_support(warehouse, caplog):
    toy.load_go(warehouse)
    toy.load_oma(warehouse, GROUPS)
    toy.load_goa(warehouse, [toy.row(n, 3) for n in range(60)])
    results = run_all_studies(warehouse, trees=3, repeats=1, min_groups=9, fractions=[1])
    assert [result.study for result in results] == ["annotations", "genomes"]
    for reason in ("growth is skipped: only 2020", "strains is skipped: no taxonomy is loaded"):
        assert reason in caplog.text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("genomes tyo", "Did you mean 'toy'"),
        ("genomes toy --vote annotated", "frozen"),
        ("genomes --sizes 20", "below the snapshot's 14"),
        ("genomes --sizes few", "numbers like"),
        ("genomes --trees 0", "--trees takes whole numbers from 1"),
        ("annotations --fractions 20,40", "at most 1"),
        ("growth --years 2012-2020", "two of the loaded years: 2010,2012"),
        ("growth --design release", "Did you mean 'releases'"),
        ("clades --clade 1", "holds all 14"),
        ("strains", "Toyella prima, the species with the most, has 4"),
    ],
)
def test_a_mistake_is_named(world, cli, arguments, message):
    status, _, error = cli("study", *arguments.split())
    assert status == 1
    assert message in error


def test_a_dropped_study_leaves_the_others_and_the_cells(studied, warehouse, cli):
    shutil.copy(studied.path, warehouse.path)
    assert "genomes-toy" in cli("study", "drop", "genome-toy").err
    assert cli("study", "drop", "genomes-toy").status == 0
    left = {f"{kind}-toy" for kind in STUDIES} - {"genomes-toy"}
    assert {row["study"] for row in cli("study", "list", "--format", "json").rows} == left
    for relation in ("study_cells", "study_scores", "study_findings"):
        assert rows_of(warehouse, relation, "genomes").empty
    assert warehouse.check()["ok"].all()
    assert run_study(warehouse, "genomes", **QUICK, sizes=[3, 9]).n_computed == 0
