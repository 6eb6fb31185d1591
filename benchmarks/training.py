"""The section for `train` and `predict` as commands, small and large."""

from functools import partial
from pathlib import Path

from .inputs import Inputs
from .measure import Cost, call, cli, median, show

COPIES = 20


def training(inputs: Inputs) -> None:
    """Training and predicting, as commands. The peer is named in each row"""
    real = inputs.real() / "eggnog.duckdb"

    def train(*options: str) -> Cost:
        return cli(inputs.fresh("ours.duckdb", real), "train", "eggnog", *options)

    forest = median(train)
    fit = median(lambda: Cost(call("forest.fit_alone", real).result))
    show("eggNOG: `train`, against its own fit", forest, fit)
    show("eggNOG: `train --model best`, against `train`", train("--model", "best"), forest)
    show("eggNOG: `predict`", cli(inputs.work / "ours.duckdb", "predict", "eggnog"))

    copies = max(1, round(COPIES * inputs.scale))
    large = inputs.kept(f"repeated-{copies}.duckdb", partial(_load_repeated, inputs, copies))
    db, budget = inputs.fresh("ours.duckdb", large), ("--memory", "2GB")
    about = f"eggNOG × {copies} with simulated noise, 296 genomes"
    show(f"{about}: `train --trees 30 --memory 2GB`", cli(db, "train", "s", "--trees", 30, *budget))
    show("`predict --group`", median(lambda: cli(db, "predict", "s", "--group", "COG1348_0")))
    show("`predict --memory 2GB`", cli(db, "predict", "s", "--format", "csv", *budget))


def _load_repeated(inputs: Inputs, copies: int, db: Path) -> None:
    folder, day = inputs.fresh("tables"), ("--date", "2014-01-01")
    call("forest.write_repeated", inputs.data / "eggnog-2013", copies, folder)
    cli(db, "load", "go", inputs.data / "go/go-2013-12-20.obo.gz")
    cli(db, "load", "groups", folder / "profiles.csv", *day)
    cli(db, "load", "group-terms", folder / "terms.csv", *day)
    cli(db, "snapshot", "create", "s")
