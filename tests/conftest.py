import os
import shutil
from pathlib import Path

import pytest

from phylovault.warehouse import Warehouse


@pytest.fixture(scope="session")
def real_data():
    if "PHYLOVAULT_DATA" not in os.environ:
        pytest.skip("PHYLOVAULT_DATA does not name the folder of real data")
    return Path(os.environ["PHYLOVAULT_DATA"]).resolve()


@pytest.fixture(scope="session")
def cases():
    return Path(__file__).parent / "cases"


@pytest.fixture(scope="session")
def empty_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "empty.duckdb"
    with Warehouse(path).write(create=True):
        return path


@pytest.fixture
def warehouse(empty_file, tmp_path):
    """An empty warehouse; copying one is quicker than creating it."""
    return Warehouse(shutil.copy(empty_file, tmp_path / "test.duckdb"), threads=1)
