-- Over-representation of terms in a list. A `gene` is a protein's key or a group's number.

-- name: candidates
-- One row per text and protein, of any release, that it may stand for. The ranks are: its id, another
-- accession of it, its symbol on the pinned day, its symbol on another, and a synonym.
with asked as materialized (
    select text, lower(text) as spelling,
        _protein_key(regexp_extract(upper(text), '^(?:UNIPROT(?:KB)?:|SP\||TR\|)?([0-9A-Z]{6,10})(?:[.|].*)?$', 1)) as accession
    from (select unnest($texts::varchar[]) as text)
),
named as (
    select text, accession as protein_key, 1 as rank, text as name from asked
    union all
    select text, protein_key, 1, name
    from (select protein_key, unnest([protein, substr(protein, instr(protein, ':') + 1)]) as name from store.objects)
    join asked on lower(name) = spelling
    union all
    select text, primary_key, 2, text from asked join _primary_accessions_at('9999-12-31') on protein_key = accession
    union all
    select text, protein_key, 2, text from asked join _primary_accessions_at('9999-12-31') on primary_key = accession
    union all
    select text, protein_key, if(_in_force(line_no, valid_from, valid_to, _pinned_day()), 3, 4), symbol
    from store.proteins join asked on lower(symbol) = spelling
    union all
    select text, protein_key, 5, synonym from _protein_synonyms() join asked on lower(synonym) = spelling
),
closest as materialized (
    select text, protein_key, min((rank, name <> text)) as closeness from named group by all
),
described as (
    select protein_key, min(protein) as protein, bool_or(_in_force(line_no, valid_from, valid_to, _pinned_day())) as is_current
    from store.proteins semi join closest using (protein_key)
    where _in_force(line_no, date '0001-01-01', null, _pinned_day())
    group by protein_key
),
placed as (
    select protein_key, list(taxon order by latest desc) as taxa
    from (
        select protein_key, taxon, max(valid_from) as latest
        from store.annotations semi join closest using (protein_key)
        group by all
    )
    group by protein_key
)
select text, closeness[1], closeness[2], protein_key, protein, regexp_extract(protein, '^([^:]*):', 1), is_current, taxa
from closest
join described using (protein_key)
join placed using (protein_key)

-- name: example_ids
-- A few ids of each kind that a list may hold.
(select unnest([protein, symbol]) from store.proteins where symbol <> '' limit 4)
union all
(select group_id from _groups_at(_pinned_day()) limit 1)

-- name: population
-- One row per protein that has ever had one of $taxa. Without a taxon, its $genome is its prefix.
create or replace temp table population as
select protein_key, coalesce(regexp_extract(protein, '^([^:]*):', 1), '') as database
from (select distinct protein_key from store.annotations where taxon in (select unnest($taxa)))
left join store.objects using (protein_key)
where database = coalesce($genome, database)

-- name: given_population
create or replace temp table population as select unnest($keys::bigint[]) as protein_key, '' as database

-- name: releases
-- One row per release up to $day: for proteins, of the lines that hold some of $keys.
select distinct every.release
from _label_releases() every
join _line_releases_at($day) in_force using (source, line)
where every.release <= in_force.release and ($level = 'groups' or source = _annotations() and line in (
    select line from store.lines
    semi join (from store.proteins where protein_key in (select unnest($keys::bigint[]))) using (line_no)
))
order by every.release

-- name: label_proteins
-- `positives` has one row per annotation that gives a label, and `labels` one per gene and label.
create or replace temp table positives as
with selected as materialized (from _selected_at(_pinned_day()) semi join population using (protein_key))
select protein_key as gene, term_no, support_no from _positive_of('selected', _pinned_day());

create or replace temp table labels as
select distinct gene, label_no
from (select distinct gene, term_no from positives)
join _implied_at(_pinned_day()) using (term_no);

create or replace temp table annotated as
select protein_key as gene, database from population where protein_key in (select gene from positives);

-- name: label_groups
create or replace temp table labels as
select group_no as gene, term_no as label_no from _group_terms_at(_pinned_day());

create or replace temp table annotated as select distinct gene, '' as database from labels;

-- name: annotated
-- One row per gene of $keys that has a term.
from annotated where gene in (select unnest($keys::bigint[]))

-- name: keep_background
delete from annotated where gene not in (select unnest($keys::bigint[]))

-- name: keep_database
delete from annotated where database <> $database

-- name: size
select count(*) from annotated

-- name: counts
-- One row per term of the background: its genes there, and which of them are among $keys.
select label_no, count(*), list(listed) filter (listed is not null)
from labels
semi join annotated using (gene)
left join (select unnest($keys::bigint[]) as listed) on listed = gene
group by label_no

-- name: ancestry
-- One row per term and ancestor, both among $terms.
with wanted as (select unnest($terms::integer[]) as term_no)
select term_no, ancestor_no from _ancestors_at(_pinned_day())
where term_no in (from wanted) and ancestor_no in (from wanted) and term_no <> ancestor_no

-- name: successors
-- One row per id among $terms that now leads to another.
select term_no, successor_no from _successors_at(_pinned_day())
where term_no in (select unnest($terms::integer[])) and term_no <> successor_no
order by term_no

-- name: names
-- One row per term of $terms, named as on the pinned day if it was live then, else as when it last was.
select term_no, arg_max(name, preference), arg_max(aspect, preference)
from (
    select *, (not obsolete, _covers(valid_from, valid_to, _go_release(_pinned_day())), valid_from) as preference
    from store.terms where term_no in (select unnest($terms::integer[]))
)
group by term_no

-- name: sources_of_proteins
-- One row per gene of the background and annotation behind its labels.
create or replace temp table sources as from positives semi join annotated using (gene)

-- name: sources_of_groups
create or replace temp table sources as
select group_no as gene, term_no, support_no
from _positive_at(_pinned_day())
join _member_proteins_at(_pinned_day()) using (protein_key)
where group_no in (select gene from annotated)

-- name: keep_as_earlier
create or replace temp table earlier_sources as from sources;
create or replace temp table earlier_labels as from labels;

-- name: papers
-- One row per term, side and reference behind a label that a gene gained or lost, with the number of
-- such genes. A row that cites a paper both by PubMed's id and by another counts under the first.
with wanted as (select unnest($terms::integer[]) as label_no),
moved as (
    select gene, label_no, bool_or(is_gained) as is_gained
    from (select *, true as is_gained from labels union all select *, false from earlier_labels)
    semi join wanted using (label_no)
    group by gene, label_no
    having count(*) = 1
)
select
    label_no, gene in (select unnest($keys::bigint[])) as is_listed, is_gained,
    coalesce(nullif(regexp_extract(reference, 'PMID:\d+'), ''), reference) as paper, count(distinct gene) as genes
from (select *, true as is_gained from sources union all select *, false from earlier_sources)
join (from _implied_at(_pinned_day()) semi join wanted using (label_no)) using (term_no)
semi join moved using (gene, label_no, is_gained)
join store.supports using (support_no)
where paper is not null
group by all
order by genes desc, paper
