from .ingest.loading import drop_release as drop_release
from .runs import drop_run as drop_run
from .snapshots import drop_snapshot as drop_snapshot
from .storage.session import Pin as Pin
from .storage.session import Session as Session
from .studies import drop_study as drop_study
from .warehouse import PhylovaultError as PhylovaultError
from .warehouse import Warehouse as Warehouse
