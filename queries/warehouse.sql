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
select distinct protein_key, term_no, support_no, stored_taxon as taxon, negated
from _annotations_at(as_of)
where {condition}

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
select min(release) from _label_releases()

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
where database_name = current_database() and schema_name = 'main' and not internal
order by relation

-- name: scope
-- One row: the taxon scope, if all chosen lines of annotations have the same.
select if(count(distinct coalesce(scope_taxon, 0)) = 1, min(scope_taxon), null)
from store.lines
where _is_chosen(line)

-- name: similar_taxa
-- The few scientific names closest to a misspelt one.
select name from taxa order by jaro_winkler_similarity(lower(name), lower($text)) desc, name limit 5

-- name: stamp
-- Record the format and the definitions just installed.
delete from store.warehouse;
insert into store.warehouse (format, definitions) values ({format}, '{digest}');

-- name: year_start
-- One row: the day that a year stands for, and whether a line has had a second release by then.
with firsts as (
    select source, min(release) as day, min(release, 2)[2] as second
    from _label_releases()
    where year(release) = $year
    group by source, line
    qualify rank() over (order by source <> _annotations()) = 1
)
select coalesce(max(day), make_date($year, 1, 1)), min(second) <= max(day) from firsts

-- name: stored_columns
-- One row per stored table: its columns in order, each with its type and any default.
select table_name, map(
    list(column_name order by column_index),
    list(concat_ws(' default ', data_type, column_default) order by column_index)
)
from duckdb_columns()
where database_name = current_database() and schema_name = 'store'
group by table_name

-- name: is_view
-- One row if a view stands in the place of this stored table.
from duckdb_views() where database_name = current_database() and schema_name = 'store' and view_name = ?

-- name: first_releases
-- For `_in_force`: by year and line of annotations, the line's first release of that year.
set variable first_releases = (
    select map(list(key), list(day))
    from (
        select year(release) * 1000 + line_no as key, min(release) as day
        from _annotation_releases()
        join store.lines using (line)
        group by key
    )
)

-- name: lines
-- One row per line of annotations or group terms.
select distinct line from store.releases where line is not null order by line

-- name: choose_lines
-- Let the rules see these lines only, or all for null.
set variable lines = $lines::varchar[];
set variable line_nos = (
    select coalesce(list(line_no), []) from store.lines where _is_chosen(line) having $lines::varchar[] is not null
);

-- name: in_force
-- One row per source that has a release in force.
select
    source, max(date), bool_or(stands_in), min(profile), bool_or(simulated),
    map(list(line order by line) filter (line is not null), list(date order by line) filter (line is not null))
from releases_in_force_at($day)
group by source
order by source

-- name: unknown_terms
-- One row: the cited ids that the ontology of a day lacks, and the number of all cited ids.
with cited as materialized (
    select term_no from store.cited_terms where _in_force(line_no, valid_from, valid_to, $day)
    union
    select term_no from _given_terms_at($day)
),
lacking as (
    from cited anti join _successors_at($day) using (term_no) anti join _terms_at($day) using (term_no)
    where _go_release($day) is not null
)
select (select coalesce(list(term_no), []) from lacking), (select count(*) from cited)

-- name: unknown_term_rows
-- One row: the selected annotations and group terms that cite $terms, the releases in force, and the
-- later ontology that defines those of them that any does.
with lacking as (select unnest($terms::integer[]) as term_no),
citing as (select term_no from _selected_at($day) union all select term_no from _given_terms_at($day))
select
    (select count(*) from citing semi join lacking using (term_no) where len($terms) > 0) as annotations,
    len($terms) as terms,
    $cited::bigint as cited,
    (select max(release) from _line_releases_at($day)) as release,
    _go_release($day) as ontology,
    (
        select max(defined) from (
            select min(valid_from) as defined from store.terms semi join lacking using (term_no) group by term_no
        ) where defined > _go_release($day) and len($terms) > 0
    ) as later
