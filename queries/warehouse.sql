-- The file's format and a session's settings.

-- name: columns
-- One row per column of a public relation.
select column_name as "column", lower(data_type) as type, comment as description
from duckdb_columns()
where database_name = current_database() and schema_name = 'main' and table_name = lower($relation)
order by column_index

-- name: custom_evidence
-- Step 1 of labelling, for an evidence set that a user defines by a condition on `annotations`.
create or replace temp macro _evidence_at(as_of) as table
select protein_key, term_no, support_no, stored_taxon as taxon, negated
from _annotations_at(as_of)
where {condition}

-- name: file_tables
-- One row per stored table of the database named `file`.
select table_name from duckdb_tables() where database_name = 'file' and schema_name = 'store'

-- name: find_taxon
-- One row per taxon with this id, former id or scientific name.
select taxon, name, rank
from taxa
where lower(name) = lower($text)
    or taxon = coalesce((select successor from merged_taxa where taxon = $id), $id)
union
-- Ids outlive names: Proteobacteria is still found in a taxonomy that calls it Pseudomonadota.
select taxon, name, rank
from taxa
semi join (select taxon from store.taxa where lower(name) = lower($text)) using (taxon)
where not exists (from taxa where lower(name) = lower($text))
order by taxon

-- name: first_annotations
-- One row: the date of the first annotations or group terms, if any are loaded.
select min(release) from store.releases where source in ('goa', 'group-terms')

-- name: format
-- One row: the file's format version and the digest of its definitions.
select format, definitions from store.warehouse

-- name: is_meant
-- One row: whether a taxon that shares its name is a domain, or holds one of the genomes.
select $rank in ('superkingdom', 'domain') or exists (from genomes semi join clade($taxon) using (taxon))

-- name: joins_as_written
-- DuckDB underestimates the rows that an interval's filter keeps, and then builds its hash tables
-- on the annotations. The rules name their large side first, which suits a whole release.
-- Nor does it pay to buffer a release's rows for a second use: reading them again is quicker.
set disabled_optimizers = 'join_order,build_side_probe_side,common_subplan'

-- name: relations
-- One row per public relation.
select
    view_name as relation,
    view_name || '_at' in (select function_name from duckdb_functions()) as dated,
    comment as description
from duckdb_views()
where database_name = current_database() and not internal
order by relation

-- name: scope
-- One row: the taxon scope and the taxonomy release that it pins, or nulls.
select scope_taxon, scope_taxonomy from store.warehouse

-- name: similar_taxa
-- The few scientific names closest to a misspelt one.
select name from taxa order by jaro_winkler_similarity(lower(name), lower($text)) desc, name limit 5

-- name: stamp
-- Record the format and the definitions just installed.
insert into store.warehouse (format) select {format} where not exists (from store.warehouse);
update store.warehouse set definitions = '{digest}';

-- name: year_start
-- One row: the day that a year stands for.
select coalesce(
    min(release) filter (source = 'goa'),
    min(release) filter (source = 'group-terms'),
    make_date($year, 1, 1)
)
from store.releases
where release between make_date($year, 1, 1) and make_date($year, 12, 31)
