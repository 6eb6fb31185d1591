"""The DuckDB file: schema, releases, time, transactions, frozen snapshots and stored runs."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
