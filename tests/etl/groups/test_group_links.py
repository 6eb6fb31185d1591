from group_files import rows, write

from phylovault.etl import load_accessions, load_groups

LINKS = "select from_group, to_group, shared, link from group_links"


def load(warehouse, folder, year, **groups):
    """Each letter is a protein."""
    lines = [f"{group}\tP{ord(m):05}\tA\n" for group, members in groups.items() for m in members]
    path = write(folder / f"{year}.tsv", "group\tmember\tgenome\n" + "".join(lines))
    load_groups(warehouse, path, date=f"{year}-01-01")


def test_groups_continue_through_accessions_not_numbers(warehouse, cases):
    for year in 2014, 2012:
        groups, uniprot = (
            cases / f"oma-ids-shift/{year}-{kind}.txt" for kind in ("groups", "uniprot")
        )
        load_groups(warehouse, groups, accessions=uniprot, date=f"Dec{year}")
    assert rows(warehouse, LINKS) == [(*pair, 2, "continued") for pair in ("12", "21", "33")]


def test_each_kind_of_link_is_told_apart_and_a_stray_member_makes_none(warehouse, tmp_path):
    load(warehouse, tmp_path, 2010, a="abcde", b="fg", c="hi", d="jk", e="lmn", f="opq")
    load(warehouse, tmp_path, 2011, u="abc", v="de", w="fghi", x="yz", y="lm", z="nopq")
    assert rows(warehouse, LINKS) == [
        ("a", "u", 3, "split"),
        ("a", "v", 2, "split"),
        ("b", "w", 2, "merged"),
        ("c", "w", 2, "merged"),
        ("d", None, 0, "gone"),
        ("e", "y", 2, "continued"),
        ("f", "z", 3, "continued"),
        (None, "x", 0, "new"),
    ]


def test_links_follow_secondary_accessions_between_any_two_releases(warehouse, tmp_path):
    for year, groups in (2010, {"a": "a"}), (2011, {"b": "z"}), (2012, {"c": "b"}):
        load(warehouse, tmp_path, year, **groups)
    renamed = "Secondary AC  Primary AC\n____________  __________\nP00097        P00098\n"
    load_accessions(warehouse, write(tmp_path / "sec_ac.txt", renamed), date="2012-01-01")
    assert {link for *_, link in rows(warehouse, LINKS)} == {"new", "gone"}
    assert rows(warehouse, "from _group_links('2010-01-01', '2012-01-01')") == [
        (0, 0, 1, "continued")
    ]


def test_without_accessions_only_the_ids_of_a_table_last(warehouse, tmp_path):
    for year, other in (2010, "x"), (2011, "y"):
        table = write(tmp_path / "table.tsv", f"group\tA\nCOG1\t1\n{other}\t1\n")
        load_groups(warehouse, table, date=f"{year}-01-01")
    assert rows(warehouse, f"{LINKS} where link = 'continued'") == [
        ("COG1", "COG1", None, "continued")
    ]
    with warehouse.write() as session:
        session.db.execute("update store.releases set origin = 'OMA'")
    assert rows(warehouse, f"{LINKS} where link = 'continued'") == []
    assert len(rows(warehouse, "from _group_links('2010-01-01', '2010-01-01')")) == 2
