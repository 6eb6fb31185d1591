import shutil

import pytest
from history_world import load_history

from phylovault.warehouse import Warehouse


@pytest.fixture(scope="session")
def world_of(empty_file, tmp_path_factory):
    """The random history of a seed, built once."""
    built = {}

    def world(seed):
        if seed not in built:
            path = shutil.copy(empty_file, tmp_path_factory.mktemp("history") / "world.duckdb")
            built[seed] = load_history(Warehouse(path, threads=1), seed)
        return built[seed]

    return world


@pytest.fixture
def world(world_of):
    return world_of(0)


@pytest.fixture
def own_world(world, warehouse):
    """A copy that a test may change, and that `cli` runs on."""
    shutil.copy(world.path, warehouse.path)
    return warehouse
