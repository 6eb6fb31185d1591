-- One row per column of a public relation.
select column_name as "column", lower(data_type) as type, comment as description
from duckdb_columns()
where database_name = current_database() and schema_name = 'main' and table_name = lower($relation)
order by column_index
