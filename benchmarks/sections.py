"""The benchmarks, one function a section. Our answers and the peer's must agree."""

import gzip
import sys
from functools import partial
from pathlib import Path

from .annotations import annotations
from .enrichment import enrichment, sync
from .groups import groups
from .inputs import FIRST_YEAR, ROWS_A_GROUP, Inputs
from .links import links
from .measure import (
    PHYLOVAULT,
    Cost,
    call,
    cli,
    command,
    gigabytes,
    median,
    middle,
    script,
    show,
    show_cells,
)
from .report import report
from .training import training
from .whole_job import whole_job

CLADE = 2157  # holds a tenth of the simulated rows


def _count(rows: int) -> str:
    return f"{rows / 1e6:g} M"


def startup(inputs: Inputs) -> None:
    """Start-up. Peer: `python -c "import duckdb, pandas"`"""
    peer = median(partial(command, sys.executable, "-c", "import duckdb, pandas"), 9)
    show("`phylovault --help`", median(partial(command, PHYLOVAULT, "--help"), 9), peer)
    query = "select evidence, count(*) from annotations group by all"
    small = partial(cli, inputs.real() / "ecoli.duckdb", "sql", query)
    show("A small `sql`", median(small, 9), peer)


def sources(inputs: Inputs) -> None:
    """Real GO and taxonomy, into an empty warehouse. Peers: goatools; a plain DuckDB import"""
    obo = inputs.kept(
        "go.obo", lambda path: path.write_bytes(gzip.decompress(inputs.go.read_bytes()))
    )
    dump, day = inputs.data / "taxonomy-2013", "2013-07-01"
    call("api.create", empty := inputs.fresh("empty.duckdb"))

    def db() -> Path:
        return inputs.fresh("ours.duckdb", empty)

    peer = median(partial(call, "peers.read_ontology", obo))
    show("`load_go`, Python", median(lambda: call("api.load", "go", db(), obo)), peer)
    peer = median(partial(script, "peers.read_ontology", obo))
    show("`load go`, command", median(lambda: cli(db(), "load", "go", obo)), peer)
    peer = median(lambda: call("peers.import_taxonomy", inputs.fresh("peer.duckdb"), dump))
    ours = median(lambda: call("api.load", "taxonomy", db(), dump, date=day))
    show("`load_taxonomy`, Python", ours, peer)
    peer = median(lambda: script("peers.import_taxonomy", inputs.fresh("peer.duckdb"), dump))
    ours = median(lambda: cli(db(), "load", "taxonomy", dump, "--date", day))
    show("`load taxonomy`, command", ours, peer)


def load(inputs: Inputs) -> None:
    """A simulated, gzipped release onto the year before. Peer: `create table as read_csv`"""
    for millions, order in ((2, "sorted"), (20, "sorted"), (20, "shuffled")):
        rows = inputs.rows(millions)
        first, second = inputs.releases(rows, 2, order)
        about = f"{_count(rows)} rows, {order}"
        peer = call("peers.import_gaf", inputs.fresh("peer.duckdb"), second)
        base = inputs.fresh("base.duckdb")
        show(f"{about}, first release", cli(base, "load", "goa", first), peer)
        show(
            f"{about}, command", cli(inputs.fresh("ours.duckdb", base), "load", "goa", second), peer
        )
        show(
            f"{about}, Python",
            call("api.load", "goa", inputs.fresh("ours.duckdb", base), second),
            peer,
        )
        db = inputs.fresh("ours.duckdb")
        cli(db, "load", "taxonomy", inputs.taxonomy(rows), "--date", "2016-01-01")
        cli(db, "load", "goa", first, "--taxon", CLADE)
        show(f"{about}, a clade of 10%", cli(db, "load", "goa", second), peer)


def growth(inputs: Inputs) -> None:
    """Simulated loads as the input grows. Peer: our own smaller or earlier load"""
    db, rows = inputs.fresh("ours.duckdb"), inputs.rows(5)
    costs = [cli(db, "load", "goa", release) for release in inputs.releases(rows, 20)]
    show(f"The 20th release of {_count(rows)} rows, against the 2nd", costs[-1], costs[1])
    costs = []
    for millions in (20, 200):
        db = inputs.fresh("ours.duckdb")
        for release in inputs.releases(inputs.rows(millions), 2):
            cost = cli(db, "load", "goa", release, "--memory", "4GB")
        costs.append(cost)
    about = f"{_count(inputs.rows(200))} rows onto as many, `--memory 4GB`, against 10 × a tenth"
    show(about, costs[1], costs[0]._replace(seconds=10 * costs[0].seconds))


def history(inputs: Inputs) -> None:
    """Ten simulated releases. Peer: the equivalent SQL on ten plain tables"""
    rows, years = inputs.rows(10), range(FIRST_YEAR, FIRST_YEAR + 10)
    db, plain = inputs.warehouse(rows, 10), inputs.plain_tables(rows, 10)
    ours, theirs = db.stat().st_size, plain.stat().st_size
    about = f"File size, 10 × {_count(rows)} rows"
    show_cells(about, gigabytes(ours), gigabytes(theirs), f"{theirs / ours:.3g}×")

    call("api.forget_answers", db)
    peer = call("peers.coverage", plain, years)
    show("`coverage`, first time, Python", _agreeing(call("api.coverage", db), peer), peer)
    show("`coverage`, again, Python", median(partial(call, "api.coverage", db)), peer)
    show("`coverage`, again, command", median(partial(cli, db, "coverage")), peer)
    call("api.forget_answers", yearly := inputs.yearly_warehouse(rows, 10))
    ours = _agreeing(call("api.coverage", yearly), peer)
    show("`coverage`, first time, with GO and groups anew each year", ours, peer)


def lookups(inputs: Inputs) -> None:
    """Single questions, on simulated releases. Peer: the equivalent SQL on plain tables"""
    for millions, count, order in ((10, 10, "sorted"), (10, 10, "shuffled"), (100, 1, "sorted")):
        rows, years = inputs.rows(millions), range(FIRST_YEAR, FIRST_YEAR + count)
        # The order of its files leaves no trace in a warehouse.
        db, plain = inputs.warehouse(rows, count), inputs.plain_tables(rows, count, order)
        _look_up(db, plain, years, f"{count} × {_count(rows)} rows, {order}")


def _look_up(db: Path, plain: Path, years: range, about: str) -> None:
    year = years[len(years) // 2]
    examples = call("api.examples", db, year).result
    questions = {
        "timeline": [(years, protein) for protein, _, _ in examples],
        "why": [(year, group, term) for _, group, term in examples],
        "term_groups": [(year, term) for _, _, term in examples],
    }
    for name, asked in questions.items():
        peers = [call(f"peers.{name}", plain, *each) for each in asked]
        ours = map(
            _agreeing, [call(f"api.{name}", db, *each) for each in asked], peers, strict=True
        )
        show(f"{about}: `{name}`, a first call", middle(ours), middle(peers))
        held = call("api.in_a_row", name, db, asked), call("peers.in_a_row", name, plain, asked)
        show(f"{about}: `{name}`, with the file open", *(middle(side.result) for side in held))
        options = [] if name == "timeline" else ["--as-of", year]
        commands = [cli(db, name.replace("_", "-"), *each[1:], *options) for each in asked]
        show(f"{about}: `{name}`, command", middle(commands), middle(peers))


def snapshot(inputs: Inputs) -> None:
    """`snapshot create --memory 4GB` on simulated data. Peer: the equivalent SQL on plain tables"""
    for rows in (inputs.rows(10), inputs.rows(100)):
        db = inputs.fresh("ours.duckdb", inputs.warehouse(rows, 1))
        ours = cli(db, "snapshot", "create", "s", "--memory", "4GB")
        labels = call("api.value", db, "select sum(n_groups) from snapshot_terms").result
        peer = call(
            "peers.snapshot", inputs.plain_tables(rows, 1), inputs.fresh("peer.duckdb"), "12GB"
        )
        about = f"{_count(rows)} annotations, {_count(rows // ROWS_A_GROUP)} groups of 8"
        show(about, _agreeing(ours._replace(result=labels), peer), peer)


def forest(inputs: Inputs) -> None:
    """The forest, with out-of-bag scores. Peer: scikit-learn on `Y·√w`, with as many threads"""
    real = inputs.real()
    cases = {
        "eggNOG": partial(call, "forest.on_snapshot", real / "eggnog.duckdb"),
        "eggNOG, 100 genomes": partial(call, "forest.on_snapshot", real / "eggnog.duckdb", 100),
        "eggNOG, 25 genomes": partial(call, "forest.on_snapshot", real / "eggnog.duckdb", 25),
        "E. coli": partial(call, "forest.on_snapshot", real / "ecoli.duckdb"),
        "Simulated 6,000 × 1,078 × 1,093": partial(call, "forest.on_simulated", 6_000),
        "Simulated 60,000 × 1,078 × 1,093": partial(call, "forest.on_simulated", 60_000),
    }
    for name, timed in cases.items():
        for work, ours, peer in timed().result:
            show(f"{name}: {work}", Cost(ours), Cost(peer))


def best(inputs: Inputs) -> None:
    """The model `best` as its input grows, with making the simulated data. It has no peer"""
    for millions in (0.02, 0.2):
        groups = inputs.rows(millions)
        show(f"{groups:,} × 2,071 × 530", call("forest.fit_best", groups))


def commands(inputs: Inputs) -> None:
    """The other commands, on the demo's simulated warehouse. They have no peer"""
    folder = inputs.fresh("demo")
    show("`demo --simulated`", command(PHYLOVAULT, "demo", "--simulated", folder))
    db, out = folder / "phylovault.duckdb", folder / "out"
    cli(db, "snapshot", "create", "old", "--as-of", 2018)
    for line in (
        *("train old", "evaluate old --against 2024", "predict demo", "diff 2018 2024"),
        *("coverage --by clade", "trainable", "check", "study all demo"),
    ):
        show(f"`{line}`", cli(db, *line.split()))
    for line in ("export gaf", "report"):
        show(f"`{line}`", cli(db, *line.split(), "--output", out))
    rows = inputs.rows(100)
    ours = cli(inputs.fresh("ours.duckdb"), "load", "oma", inputs.oma(rows), "--date", "2016-01-01")
    show(f"`load oma`, {_count(rows // ROWS_A_GROUP)} simulated groups of 8", ours)


def _agreeing(ours: Cost, peer: Cost) -> Cost:
    if ours.result != peer.result:
        raise AssertionError(f"we answer {ours.result}, and the peer {peer.result}")
    return ours


SECTIONS = (
    startup,
    sources,
    load,
    annotations,
    groups,
    growth,
    history,
    lookups,
    snapshot,
    forest,
    training,
    best,
    links,
    sync,
    enrichment,
    report,
    commands,
    whole_job,
)
