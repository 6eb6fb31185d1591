-- One row per stored table of the database named `file`.
select table_name from duckdb_tables() where database_name = 'file' and schema_name = 'store'
