"""Simulated groups whose terms are given directly."""

import numpy as np
import pandas as pd
import toy

from phylovault import etl


def load_groups(warehouse, X, Y, terms, taxa=None):
    """Group `g7` is row 7, and genome `s2` column 2. `terms` numbers the columns of Y."""
    folder, ids = warehouse.path.parent, pd.Index([f"g{n}" for n in range(len(X))], name="group")
    table = pd.DataFrame(np.uint8(X), ids).add_prefix("s")
    table.to_csv(profiles := folder / "profiles.csv")
    genomes = pd.DataFrame({"genome": table.columns, "taxon_id": taxa or 9000001})
    genomes.to_csv(folder / "genomes.csv", index=False)
    etl.load_groups(warehouse, profiles, genomes=folder / "genomes.csv", date="2020-01-01")
    rows, columns = np.nonzero(Y)
    pairs = pd.DataFrame({"group": ids[rows], "term": [toy.go(terms[at]) for at in columns]})
    pairs.to_csv(folder / "terms.csv", index=False)
    etl.load_group_terms(warehouse, folder / "terms.csv", date="2020-01-01")
