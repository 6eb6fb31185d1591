import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def real_data():
    if "PHYLOVAULT_DATA" not in os.environ:
        pytest.skip("PHYLOVAULT_DATA does not name the folder of real data")
    return Path(os.environ["PHYLOVAULT_DATA"]).resolve()


@pytest.fixture(scope="session")
def cases():
    return Path(__file__).parent / "cases"
