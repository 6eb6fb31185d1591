"""Damaged files either load whole or get a message. Set PHYLOVAULT_FUZZ for a longer search."""

import os
from contextlib import suppress

import pytest
from group_files import DAY, orthoxml, refs, stored, write
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from phylovault.common.errors import PhylovaultError
from phylovault.etl import load_group_terms, load_groups
from phylovault.etl.genome_sets import read_distances, read_names

EXAMPLES = int(os.environ.get("PHYLOVAULT_FUZZ", 4))
OMA = "1\tn/a\tECOLI00001\tBACSU00001\n2\tAAAAAAC\tECOLI00002\tYEAST00001\n"
HOGS = orthoxml(
    {"ECOLI": ["ECOLI00001", "e"], "YEAST": ["y"]},
    f'<orthologGroup id="1">{refs("y")}<paralogGroup>{refs("ECOLI00001", "e")}</paralogGroup>'
    "</orthologGroup>",
)
SEEDS = {
    "path": [
        OMA,
        HOGS,
        "group,A,B\ng,1,0\nh,2,1\n",
        "Orthogroup\tA\tB\ng\ta, b\tc\nh\t\td\n",
        "OMA00001\tA:a\tB:b\n",
        "group;member;genome\ng;P12345;A\ng;b;B\n",
    ],
    "genomes": ["genome,taxon,date\nECOLI,83333,1997-09-05\nBACSU,-7,20/11/1997\n"],
    "accessions": [
        "ECOLI00001\tP12345\nBACSU00001\tX_BACSU\n",
        "member,entry\nECOLI00001,P12345\n",
    ],
    "pairs": ["ECOLI00001\tYEAST00009\t1:1\nBACSU00004\tECOLI00002\t1:n\n"],
    "orthoxml": [HOGS],
    "terms": ["group\tterm\ng\tGO:0000001;GO:0000002\n", "!\nPfam:PF1 x > GO:y ; GO:0000001\n"],
}
PIECES = st.sampled_from([*"\t\n\r,;\"'#:|()<>-. 019é²\0", "", "\n\n", "NA", "9" * 30, "group"])


@st.composite
def damaged(draw, seeds):
    text = draw(st.sampled_from(seeds))
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        text = (
            text[:start] + draw(PIECES) + text[start + draw(st.sampled_from([0, 0, 1, 5, 999])) :]
        )
    return text


def fuzz(examples):
    checks = list(HealthCheck)
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        suppress_health_check=checks,
        phases=[Phase.generate],
    )


@pytest.mark.parametrize("role", SEEDS)
@fuzz(EXAMPLES)
@given(data=st.data())
def test_a_damaged_file_loads_whole_or_not_at_all(warehouse, tmp_path, role, data):
    file = write(tmp_path / "file", data.draw(damaged(SEEDS[role])))
    files = {"path": write(tmp_path / "groups", OMA), role: file}
    options = {"date": DAY, "replace": True, "skip_bad_rows": data.draw(st.booleans())}
    before = stored(warehouse)
    try:
        if role == "terms":
            loaded = load_group_terms(warehouse, file, **options)
        else:
            loaded = load_groups(warehouse, **files, **options)
    except PhylovaultError:
        assert stored(warehouse) == before
    else:
        assert loaded.rows_kept > 0
        assert min(loaded.rows_duplicate, loaded.rows_filtered) >= 0


@fuzz(50 * EXAMPLES)
@given(damaged(["((A:1,'B':2):1,\"C\":3);", ",A,B\nA,0,1\nB,1,0\n", "2\nA 0 1\nB 1 0\n", "A\nB\n"]))
def test_damaged_lists_and_distances_are_read_or_refused(tmp_path, text):
    file = write(tmp_path / "file", text)
    with suppress(PhylovaultError):
        assert all(read_names(file))
    with suppress(PhylovaultError):
        distances = read_distances(file, ["A", "B"], {})
        assert distances.shape == (2, 2)
        assert not (distances < 0).any()
