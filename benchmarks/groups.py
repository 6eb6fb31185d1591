"""The section for `load groups`, on a real table of profiles."""

from .inputs import Inputs
from .measure import cli, median, script, show


def groups(inputs: Inputs) -> None:
    """Loading groups. Peer: pandas reads the table and DuckDB stores its present cells"""
    files = inputs.data / "eggnog-2013"
    table = files / "profiles.tsv.gz"
    others = (
        *("--genomes", files / "genomes.tsv", "--names", files / "cog-24.def.tab.gz"),
        *("--members", files / "members-ecoli.tsv.gz", "--tree", files / "species-tree.nwk.gz"),
    )
    peer = median(lambda: script("groups.import_profiles", inputs.fresh("peer.duckdb"), table))
    for about, options in ("", ()), (", with genomes, names, members and tree", others):
        load = ("load", "groups", table, "--date", "2014-01-01", *options)
        ours = median(lambda load=load: cli(inputs.fresh("ours.duckdb"), *load))
        show(f"`eggnog-2013`{about}, command", ours, None if options else peer)


def import_profiles(db: str, table: str) -> None:
    import duckdb
    import numpy as np
    import pandas as pd

    frame = pd.read_csv(table, sep="\t", index_col=0)
    rows, columns = np.nonzero(frame.to_numpy())
    cells = pd.DataFrame({"group_id": frame.index[rows], "genome": frame.columns[columns]})
    with duckdb.connect(db) as connection:
        connection.register("cells", cells)
        connection.execute("create table profiles as from cells")
