"""The DuckDB file: connections, sessions, formats and waiting results."""
