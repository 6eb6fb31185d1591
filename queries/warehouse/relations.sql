-- One row per public relation.
select
    view_name as relation,
    view_name || '_at' in (select function_name from duckdb_functions()) as dated,
    comment as description
from duckdb_views()
where database_name = current_database() and not internal
order by relation
