"""The DuckDB file: schema, releases, time, transactions, frozen snapshots and stored runs.

The loaders see `queries` only through this package, which passes on its errors and statements.
"""

from typing import TYPE_CHECKING

from ..queries import sql_text as sql_text
from ..queries.errors import InputError as InputError
from ..queries.errors import LockedError as LockedError
from ..queries.errors import PhylovaultError as PhylovaultError
from ..queries.errors import QueryError as QueryError
from ..queries.errors import WarehouseError as WarehouseError
from ..queries.errors import listing as listing
from ..queries.errors import suggest as suggest
from ..queries.lazy import lazy_names as lazy_names

if TYPE_CHECKING:
    from .loading import drop_release as drop_release
    from .runs import drop_run as drop_run
    from .session import Pin as Pin
    from .session import Session as Session
    from .snapshots import drop_snapshot as drop_snapshot
    from .studies import drop_study as drop_study
    from .vault import Warehouse as Warehouse

__getattr__ = lazy_names(
    __name__,
    loading="drop_release",
    runs="drop_run",
    session="Pin Session",
    snapshots="drop_snapshot",
    studies="drop_study",
    vault="Warehouse",
)
