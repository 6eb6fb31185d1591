-- Step 1 of labelling, for all the days in `batch`.
create or replace temp table spans as
with dates as (select release from store.releases where source = 'goa')
select opening.release as since, closing.release as until, bit_or(1 << (place - 1))::usmallint as days
from dates opening, (from dates union all select null) closing,
    unnest(getvariable('batch')::date[]) with ordinality batch(day, place)
where _covers(opening.release, closing.release, day)
group by since, until;

-- One row per selected annotation and interval. With an evidence condition, a batch is one day.
create or replace temp view selected as
select protein_key, term_no, support_no, taxon, negated, part, days
from store.annotations
join support_parts using (support_no)
join spans on since = valid_from and until is not distinct from valid_to
where getvariable('evidence') is not null
    and _in_evidence_set(evidence, iea_source)
    -- This repeats the join, in a form by which DuckDB can skip the rows of other times.
    and valid_from <= getvariable('batch')[-1] and (valid_to is null or valid_to > getvariable('batch')[1])
union all
select protein_key, term_no, support_no, taxon, support_parts.negated, part, 1::usmallint
from _evidence_at(_pinned_day())
join support_parts using (support_no)
where getvariable('evidence') is null;

-- The rules need these alone to tell what is denied.
create or replace temp table negations as from selected where negated;
create or replace temp macro _selected_at(as_of) as table from negations where _today(days);

create or replace temp table leads (cited_no integer, term_no integer, aspect part_name, days usmallint);
create or replace temp table denials (protein_key bigint, term_no integer, days usmallint);
create or replace temp table top_labels (term_no integer, label_no integer, days usmallint);
create or replace temp table substitutes (
    group_no integer, seat integer, genome_no integer, protein_key bigint, days usmallint
);
