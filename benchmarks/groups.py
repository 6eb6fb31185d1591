"""Loads of groups: a real table of profiles, and a simulated release of OMA's real shape."""

from pathlib import Path

from .inputs import Inputs
from .measure import call, cli, median, script, show

GROUPS, GENOMES, PAIRS_A_GROUP = 1_250_000, 2_850, 8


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

    count = round(GROUPS * inputs.scale)
    folder = inputs.kept(f"oma-shape-{count}", lambda path: call("groups.write_oma", path, count))
    for memory in "8GB", "2GB":
        load = ("load", "oma", folder, "--date", "2024-01-01", "--memory", memory)
        about = f"{count:,} simulated OMA groups in {GENOMES:,} genomes, `--memory {memory}`"
        show(about, cli(inputs.fresh("ours.duckdb"), *load))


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


def write_oma(folder: Path, count: int) -> None:
    """Groups of 12 members on average, most small and a few in every genome, with descriptions.

    Two in three members have an accession and an entry name. Real pairs are far more.
    """
    import duckdb

    folder.mkdir()
    db = duckdb.connect().execute("set enable_progress_bar = false")
    db.execute(
        f"""
        create macro id(genome, number) as printf('S%04d%05d', genome, number);
        create table members as
        select n, id(genome, row_number() over (partition by genome order by hash(n))) as member,
            row_number() over () as k
        from (
            select n, (hash(n) % {GENOMES} + unnest(range(size))) % {GENOMES} as genome
            from (
                select n, least(2 / pow((hash(n, 1) % 99999 + 1) / 1e5, 0.93), {GENOMES})::int as size
                from range(1, {count} + 1) numbers(n)
            )
        )
        """
    )
    digits = "to_base(k // 12960, 36, 2) || k % 10 || 'B' || to_base(k // 10 % 1296, 36, 2)"
    partner = f"id(hash(k, range) % {GENOMES}, hash(range, k) % 5000)"
    queries = {
        "oma-groups.txt.gz": "n || '\tn/a\t' || string_agg(member, '\t') from members group by n",
        "oma-species.txt": "printf('S%04d\t%d\tSimulated %d', range, range + 9000000, range) "
        f"from range({GENOMES})",
        "oma-uniprot.txt.gz": f"member || '\tA0A' || {digits} || unnest(['1', '1_SIMUL']) "
        "from members where k % 3 > 0",
        "group-descriptions.txt.gz": "range || '\tSimulated protein ' || hash(range) % 50000 "
        f"from range(1, {count} + 1)",
        "oma-pairs.txt.gz": f"member || '\t' || {partner} || '\t1:1' from members, range(10) "
        f"where k <= {count * PAIRS_A_GROUP // 10}",
    }
    for name, query in queries.items():
        lines = f'from (select {query}) lines("# Simulated")'
        db.execute(f"copy ({lines}) to '{folder / name}' (format csv, quote '', delimiter '|')")
