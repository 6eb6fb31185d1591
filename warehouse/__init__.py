"""The DuckDB file: schema, releases, time, transactions, frozen snapshots and stored runs."""

lazy from .ingest.releases import drop_release as drop_release
lazy from .ingest.releases import move_release as move_release
lazy from .runs import drop_run as drop_run
lazy from .snapshots import drop_snapshot as drop_snapshot
lazy from .storage.session import Pin as Pin
lazy from .storage.session import Session as Session
lazy from .studies import drop_study as drop_study
lazy from .warehouse import PhylovaultError as PhylovaultError
lazy from .warehouse import Warehouse as Warehouse
