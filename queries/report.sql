-- The report's tables.

-- name: curves
-- One row per curve to draw: the pooled one, and the terms at three ranks of AUPRC.
with ranked as (
    select term, name, auprc, row_number() over (order by auprc desc, term) as rank, count(*) over () as terms
    from term_scores
    where run = $run and auprc is not null
),
chosen as (
    select null as term, 'All terms pooled' as role, null as name, pooled_auprc as auprc, 0 as rank
    from runs where run = $run
    union all
    select term, role, name, auprc, rank
    from ranked
    join (values ('Best', 0), ('Upper quartile', 0.25), ('Median', 0.5)) roles(role, share)
        on rank = 1 + floor(share * terms)
)
select role, coalesce(name, chosen.term) as name, auprc, recall, precision
from chosen
join run_curves c on c.run = $run and c.term is not distinct from chosen.term
order by rank, role

-- name: evidence_mix
-- One row per release and evidence class, or source of IEA rows. The lesser sources count as one.
with counts as (
    from annotation_counts where dimension in ('evidence_class', 'iea_source') and date <= _pinned_day()
),
leading_values as (
    select dimension, value from counts
    group by dimension, value
    qualify row_number() over (partition by dimension order by sum(annotations) desc, value) <= 6
)
select date, dimension, coalesce(l.value, 'others') as value, sum(annotations)::bigint as annotations
from counts
left join leading_values l using (dimension, value)
group by date, dimension, l.value
order by date, dimension, l.value

-- name: notices
-- One row per notice on a release up to the pinned day, and per release that stands in.
select source, date, kind, message from notices where date <= _pinned_day()
union all
select source, date, 'stands in', 'is also used for the annotations before its date'
from releases_in_force_at((select min(date) from releases where source in ('goa', 'group-terms')))
where stands_in and source in ('go', 'groups')
order by source, date, kind, message

-- name: predictions
-- One row per stored prediction of a run, the surest first, with a few of the group's genes.
with predicted as materialized (from top_predictions where run = $run),
own_groups as materialized (
    select release, group_no, group_id
    from store.groups
    semi join predicted using (group_id)
    where release = (
        select (releases ->> '$.groups.date')::date from snapshots join runs using (snapshot) where run = $run
    )
),
genes as (
    select group_id, coalesce(symbol, member) as gene, bool_or(symbol is not null) as is_symbol, count(*) as uses
    from store.members
    join own_groups using (release, group_no)
    left join (
        select release, group_no, member_no, min(symbol) as symbol
        from store.member_accessions
        semi join own_groups using (release, group_no)
        join _proteins_at(_pinned_day()) using (protein_key)
        group by release, group_no, member_no
    ) using (release, group_no, member_no)
    group by group_id, gene
    qualify is_symbol or not bool_or(is_symbol) over (partition by group_id)
),
named as (
    select group_id, array_to_string(list(gene order by uses desc, gene)[:2], ', ') || if(count(*) > 2, ', …', '') as members
    from genes
    group by group_id
)
select group_id as "group", members, term, name, aspect, score, precision
from predicted
left join named using (group_id)
order by precision desc nulls last, score desc, group_id, term

-- name: releases
-- One row per release that the report may draw on, with its files.
select source, date, rows_kept as rows, string_agg(file, ', ' order by file) as files, simulated
from releases
left join release_files using (source, date)
where date <= _pinned_day() or (source, date) in (select (source, date) from releases_in_force)
group by source, date, rows_kept, simulated
order by source, date

-- name: runs
-- One row per run, the latest first.
select
    run, model, trees,
    if(folds is null, 'out of bag', folds || ' folds') as scored,
    r.n_groups as groups, r.n_genomes as genomes, r.n_terms as terms,
    mean_auprc, mean_prevalence, pooled_auprc
from runs r
order by created_at desc, run

-- name: simulated
-- One row: whether any release or snapshot is simulated.
select exists (from releases where simulated) or exists (from snapshots where simulated)

-- name: term_scores
-- One row per scored term of a run, the best first.
select term, name, aspect, n_groups as groups, prevalence, auprc
from term_scores
where run = $run and auprc is not null
order by auprc desc, term
