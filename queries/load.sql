-- Loading a release.

-- name: annotation_dates
-- One row per curated annotation that has a valid GAF date: the latest of its rows' dates.
select protein_key, term_no, support_no, taxon, max(try(make_date(date // 10000, date // 100 % 100, date % 100))) as date
from staged_dates
group by protein_key, term_no, support_no, taxon

-- name: changes
-- One row per fact in which the staged state differs from the stored one on the release's day.
-- row_id is the stored row of a fact to remove, and null for a fact to add. No staged row repeats.
select {columns_of_either}, row_id, valid_from, valid_to
from (select *, true as is_staged from ({staged}
)) added
full join (
    select {columns}, rowid as row_id, valid_from, valid_to
    from store.{table}
    where _covers(valid_from, valid_to, {release}) and {within}
) stored on {same_fact}
where row_id is null or is_staged is null

-- name: cited_terms
-- One row per GO id that the release cites.
select
    term_no::integer as term_no,
    _go_id(term_no) as term,
    if(chr(aspect) in ('P', 'F', 'C'), chr(aspect), null) as aspect
from staged_terms

-- name: count_taxa
-- One row per taxon in a range of proteins.
insert into taxon_uses select taxon, count(*) from staged_taxa group by taxon

-- name: count_taxonomy
-- One row: distinct rows to keep, names to leave out, and a taxon whose rows disagree, if any.
with nodes as (
    select taxon, min(parent) <> max(parent) or min(rank) <> max(rank) as disagrees
    from staged_nodes
    group by taxon
)
select
    (select count(*) from nodes)
        + (select count(*) from scientific_names)
        + (select count(distinct (taxon, successor)) from staged_merged),
    (select count(*) from staged_names where class <> 'scientific name'),
    (select min(taxon) from nodes where disagrees)

-- name: differences
-- One row: in how many rows a staged per-release table differs from the stored one.
with staged as ({staged}),
stored as ({stored})
select count(*) from ((from staged except all from stored) union all (from stored except all from staged))

-- name: first_rejected
-- The first few malformed rows of the release being loaded.
select file, line, reason from staged_rejects order by file, line limit 3

-- name: isoforms
-- One row per UniProt isoform that the staged supports name, in column 2 or 17, with its entry.
with named as (
    select upper(id_suffix) as isoform from raw_supports where id_suffix <> ''
    union
    select upper(split_part(_cell(isoform), ':', 2)) from raw_supports where isoform <> ''
)
select isoform, split_part(isoform, '-', 1) as entry
from named
where regexp_full_match(isoform, '[A-Z0-9]+-\d+')

-- name: neighbours
-- One row: whether this release is loaded, the date of the next in its line, and whether the line is empty.
select count(*) filter (release = $release) > 0, min(release) filter (release > $release), count(*) = 0
from store.releases
where source = $source and line is not distinct from $line

-- name: new_objects
-- Give a negative key to each staged name that has none.
insert into store.objects
select (select coalesce(min(protein_key), 0) from store.objects) - row_number() over (order by protein), protein
from (select distinct protein from staged_objects) anti join store.objects using (protein)

-- name: new_supports
-- Number each staged support, adding to the dictionary those that it lacks.
create temp table upstream_supports as select staged_no from staged_supports where relation = _upstream();
update staged_supports set relation = null where relation = _upstream();

create temp table numbered_supports as
select staged.staged_no, known.support_no
from staged_supports staged
join store.supports known
    on staged.negated = known.negated
    and staged.evidence = known.evidence
    and staged.relation is not distinct from known.relation
    and staged.reference is not distinct from known.reference
    and staged.with_from is not distinct from known.with_from
    and staged.assigned_by is not distinct from known.assigned_by
    and staged.interacting_taxon is not distinct from known.interacting_taxon
    and staged.extension is not distinct from known.extension
    and staged.isoform is not distinct from known.isoform;

create temp table new_supports as
select
    staged_no,
    (select count(*) from store.supports) - 1 + dense_rank() over (
        order by negated, evidence, reference, assigned_by, with_from, relation,
            interacting_taxon, extension, isoform
    ) as support_no,
    * exclude (staged_no)
from staged_supports
anti join numbered_supports using (staged_no);

insert into store.supports
select * exclude (staged_no)
from (select distinct on (support_no) * from new_supports)
left join _iea_sources('new_supports') using (support_no)
order by support_no;

insert into numbered_supports select staged_no, support_no from new_supports;
drop table new_supports;
drop table staged_supports;

-- name: object_keys
-- One row per staged name, in their order.
select protein_key from staged_objects join store.objects using (protein) order by position

-- name: proteins
-- One row per unsettled protein. Of several symbols, names or types, the first that is not empty.
select
    protein_key,
    min(protein) as protein,
    min(nullif(symbol, '')) as symbol,
    min(nullif(name, '')) as name,
    min(nullif(object_type, '')) as object_type
from staged_proteins
semi join unsettled_proteins using (protein_key)
group by protein_key

-- name: sample_keys
-- An even sample of the proteins of the stored annotations, to cut ranges of equal size.
select protein_key from store.{table}
where _covers(valid_from, valid_to, {release}) and {within} and rowid % {every} = 0

-- name: splice
-- Apply `changes` over [release, following release), keeping intervals as long as they can be.
-- Rows are deleted and written anew, never updated, so that closed intervals end up together and
-- scans of the current state can skip them.
create or replace temp table adjoining as
select rowid as row_id, *
from (select rowid, * from store.{table} where {within}) stored
semi join (from changes where row_id is null) added on {same_fact}
where valid_to = {release} or valid_from = {following};

delete from store.{table}
where {within}
    and rowid in (select row_id from changes where row_id is not null union all select row_id from adjoining);

insert into store.{table}
with added as (from changes where row_id is null),
pieces as (
    select {columns}, valid_from, {release} as valid_to
    from changes
    where valid_from < {release}
    union all
    select {columns}, {following}, valid_to
    from changes
    where row_id is not null and coalesce(valid_to, 'infinity') > {following}
    union all
    select
        added.* exclude (row_id, valid_from, valid_to),
        coalesce(stored.since, {release}),
        if(stored.goes_on, stored.until, {following})
    from added
    left join (
        select
            {columns},
            min(valid_from) filter (valid_to = {release}) as since,
            bool_or(valid_from = {following}) as goes_on,
            max(valid_to) filter (valid_from = {following}) as until
        from adjoining
        group by {columns}
    ) stored on {same_fact}
)
select *{line_no} from pieces
order by valid_to is null, {first_column};

-- name: stage_annotations
-- Room for what an annotation load gathers before it merges.
create temp table staged_supports as
select 0 as staged_no, * exclude (support_no, iea_source) from store.supports limit 0;

create temp table taxon_uses (taxon integer, annotations bigint);

-- Trimming is slow, and seldom needed.
create temp macro _cell(text) as case
    when text like ' %' or text like '% ' or text like '"%' or text like '%"' then nullif(trim(text, ' "'), '')
    when text <> '' then text
end;

-- name: stage_supports
-- One row per support as spelt in the file, in the one spelling that identity uses.
insert into staged_supports
with qualifiers as (
    select
        qualifier,
        'not' in words as negated,
        -- GAF 2.2 fills in a default relation where earlier versions left the column empty.
        nullif(array_to_string(list_sort(list_distinct([
            word for word in words
            if word not in ('not', 'enables', 'involved_in', 'located_in', 'part_of')
        ])), '|'), '') as relation
    from (
        select qualifier, regexp_extract_all(
            regexp_replace(regexp_replace(lower(qualifier), '\bnot[ _-]', 'not|'), '([a-z])[ -]([a-z])', '\1_\2', 'g'),
            '[^|,; "]+'
        ) as words
        from (select distinct qualifier from raw_supports)
    )
)
select
    staged_no,
    negated,
    -- is_active_in is the default for the one use of ND, on the root of cellular component.
    if(relation = 'is_active_in' and upper(_cell(evidence)) = 'ND', null, relation),
    upper(_cell(evidence)),
    _cell(reference),
    _cell(with_from),
    _cell(assigned_by),
    if(interacting_taxon = '', null, try_cast(regexp_extract(interacting_taxon, '\d+') as integer)),
    _cell(extension),
    coalesce(if(ends_with(_cell(isoform), ':'), null, _cell(isoform)), 'UniProtKB:' || nullif(upper(id_suffix), ''))
from raw_supports
join qualifiers using (qualifier)

-- name: stage_taxonomy
-- One row per taxon that has a scientific name.
create temp table scientific_names as
select taxon, min(name) as name from staged_names where class = 'scientific name' group by taxon

-- name: stored_counts
-- One row: the accounts of the release being loaded.
select rows_read, rows_kept, rows_duplicate, rows_filtered, rows_rejected, line
from store.releases
where source = $source and release = $release and line is not distinct from $line

-- name: support_numbers
-- One row per staged support, in their order.
select support_no, staged_no in (from upstream_supports) as is_upstream
from numbered_supports
order by staged_no

-- name: synonyms
-- One row per protein and synonym that could be an id.
select distinct protein_key, synonym
from (select protein_key, trim(unnest(string_split(synonyms, '|'))) as synonym from staged_synonyms)
where synonym <> '' and not contains(synonym, ' ')

-- name: taxa
-- One row per staged node, with its scientific name.
select taxon, parent, rank, name from (select distinct * from staged_nodes) left join scientific_names using (taxon)

-- name: undo
-- The changes that take a release back: remove the facts it opened, add those it closed.
select {columns}, rowid as row_id, valid_from, valid_to
from store.{table}
where valid_from = {release} and {within}
union all
select {columns}, null, null, null
from store.{table}
where valid_to = {release} and {within}

-- name: unsettled_proteins
-- One row per protein in a range that is new, gone, or has a row unlike its stored version.
-- Most are none of these, and one join spares them the general comparison.
create or replace temp table unsettled_proteins as
select distinct protein_key
from (select * exclude (protein) from staged_proteins) staged
full join (
    select protein_key, symbol, name, object_type
    from store.proteins
    where _covers(valid_from, valid_to, {release}) and {within}
) stored using (protein_key)
where staged.protein_key is null
    or stored.protein_key is null
    or staged.symbol <> coalesce(stored.symbol, '')
    or staged.name <> coalesce(stored.name, '')
    or staged.object_type <> coalesce(stored.object_type, '')

-- name: annotation_counts
-- One row per dimension and value: how many of the release's annotations have it.
with by_support as (select 0 as part, * from support_uses), by_taxon as (select 0 as part, * from taxon_uses)
select dimension, value, annotations from _annotation_counts('by_support', 'by_taxon')

-- name: stage_rejects
-- Room for malformed rows, until the release is recorded.
create temp table staged_rejects (file varchar, line bigint, reason varchar, text varchar)

-- name: same_files
-- The line, if any, that has a release of this date with these very files, and this scope.
select line
from store.release_files
left join store.lines using (line)
where source = $source and release = $release and ($line::varchar is null or line = $line)
    and ($scope::integer is null or scope_taxon = $scope)
group by line
having list(sha256 order by sha256) = $checksums
order by line

-- name: record
-- Record the release, its files, its malformed rows and its notices.
insert into store.releases
select
    $source, $release, $counts[1], $counts[2], $counts[3], $counts[4], $counts[5], $origin, $profile,
    $fingerprint, $simulated, $software, $now, $line;

insert into store.release_files
select $source, $release, unnest($files), unnest($sizes), unnest($checksums), $line;

insert into store.rejected_rows select $source, $release, *, $line from staged_rejects;

insert into store.load_notices
select $source, $release, notice[1], notice[2], $line from (select unnest($notices::varchar[][]) as notice);

-- name: notices
-- One row per notice, and how to print it. It names a line where its source has several.
select source, date, line, message, format(
    '{} {}{}: {}', source, date::varchar,
    if((select count(distinct r.line) > 1 from releases r where r.source = n.source), ' (' || line || ')', ''), message
)
from notices n

-- name: start
-- Open an interval for each staged fact.
insert into store.{table} select {columns}, {release}, null{line_no} from ({staged})

-- name: state
-- One row per fact that stands on the release's day.
select {columns} from store.{table} where _covers(valid_from, valid_to, {release}) and {within}

-- name: stored_annotations
-- One row per annotation in a range of proteins that stands on the release's day.
select {columns}, rowid as row_id, valid_from, valid_to
from store.{table}
where _covers(valid_from, valid_to, {release}) and {within}

-- name: published_relations
-- One row per annotation that was published as acting upstream, and another if also without.
select distinct protein_key, term_no, support_no, taxon, if(is_upstream, _upstream(), null) as relation
from staged_relations
qualify bool_or(is_upstream) over (partition by protein_key, term_no, support_no, taxon)
