import toy
from toy import go, protein, row

from phylovault.warehouse import history


def test_every_query_runs_with_its_declared_parameters(world):
    names = history.library()["query"]
    assert len(names) >= 12
    required = {"group": "1", "protein": protein(1), "taxon": "10"}
    empty = set()
    for name in names:
        declared = history.named_query(name).defaults
        assert declared, f"{name} has no parameter"
        given = {key: required[key] for key, default in declared.items() if default is None}
        if history.run_query(world, name, given, vote="annotated").empty:
            empty.add(name)
    assert empty <= {"best_predicted_terms", "returning_annotations", "unlabelled_groups"}


def test_survival_and_confirmation_follow_each_claim(warehouse):
    toy.load_go(warehouse)
    claims = [row(number, 2, "IEA") for number in range(1, 6)]
    toy.load_goa(warehouse, [*claims, row(5, 2)], "2020-01-01")
    verdicts = [row(1, 3), row(2, 1, qualifier="NOT"), row(3, 1), row(5, 2, assigned_by="NewDB")]
    toy.load_goa(warehouse, [*claims[:2], *verdicts], "2021-01-01")
    toy.load_goa(warehouse, claims[2:3], "2023-01-01")

    def rows(name, **params):
        return history.run_query(warehouse, name, params).to_numpy().tolist()

    assert rows("iea_confirmation") == [["interpro", 4, 1, 1, 0.25]]
    assert rows("annotation_survival", years=1) == [["IEA", 5, 2, 0.4], ["IDA", 3, 1, 1 / 3]]
    assert [each[:2] for each in rows("returning_annotations")] == [[protein(3), go(2)]]


def test_a_copied_query_runs_from_its_file(own_world, cli, tmp_path):
    assert "top_assigners" in cli("library").out
    copy = tmp_path / "mine.sql"
    copy.write_text(
        cli("library", "show", "evidence-by-release").out.replace("$top = 6", "$top = 1")
    )
    expected = cli("library", "run", "evidence_by_release", "-p", "top=1", "--format", "json").rows
    assert len(expected) == 3
    assert cli("library", "run", copy, "--format", "json").rows == expected
    assert cli("sql", copy, "-p", "top=1", "--format", "json").rows == expected


def test_wrong_names_and_missing_values_get_advice(cli):
    assert "Did you mean 'top_assigners'" in cli("library", "run", "top_asigners").err
    assert "Did you mean 'top'" in cli("library", "run", "top_assigners", "-p", "to=3").err
    assert "-p group=VALUE" in cli("library", "run", "similar_profiles").err
