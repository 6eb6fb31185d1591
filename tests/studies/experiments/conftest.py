import shutil

import pytest
from study_world import load_world

from phylovault.warehouse import Warehouse
from phylovault.warehouse.snapshots import read_snapshot


@pytest.fixture(scope="session")
def world_file(empty_file, tmp_path_factory):
    path = shutil.copy(empty_file, tmp_path_factory.mktemp("world") / "world.duckdb")
    load_world(Warehouse(path, threads=1))
    return path


@pytest.fixture
def world(world_file, warehouse):
    """The usual `warehouse`, which `cli` uses too, holding the invented history."""
    shutil.copy(world_file, warehouse.path)
    return warehouse


@pytest.fixture(scope="session")
def snapshot(world_file):
    with Warehouse(world_file).read() as session:
        return read_snapshot(session, "toy")
