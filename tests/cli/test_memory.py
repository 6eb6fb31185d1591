"""Each command peaks within 1.25× `--memory`, on a simulated release of OMA's shape."""

import pytest

from benchmarks.measure import call, cli
from benchmarks.whole_job import MAIN_JOB, OTHER_COMMANDS


@pytest.mark.parametrize(
    ("groups", "terms", "megabytes"),
    [
        (8_000, 1_000, 600),
        # Here one dense matrix of scores would fill the budget.
        pytest.param(50_000, 5_000, 1_000, marks=pytest.mark.slow),
    ],
)
def test_every_command_keeps_to_its_budget(real_data, tmp_path, groups, terms, megabytes):
    db, files = tmp_path / "w.duckdb", tmp_path / "files"
    cli(db, "load", "go", real_data / "go/go-2016-12-06.obo.gz")
    call("oma_shape.write_release", files, db, groups, terms)
    steps = [*MAIN_JOB, *OTHER_COMMANDS]
    # Through a small process, since a child inherits its parent's peak.
    costs = call("whole_job.run_steps", steps, db, files, f"{megabytes}MB", trees=5).result
    peaks = {step: cost.peak_bytes / 1e6 for step, cost in zip(steps, costs, strict=True)}
    assert {step: peak for step, peak in peaks.items() if not 50 < peak < 1.25 * megabytes} == {}
