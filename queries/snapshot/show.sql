-- One row: all about one snapshot.
from snapshots where snapshot = $name
