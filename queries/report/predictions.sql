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
        select release, group_no, seat, min(symbol) as symbol
        from store.member_accessions
        semi join own_groups using (release, group_no)
        join _proteins_at(_pinned_day()) using (protein_key)
        group by release, group_no, seat
    ) using (release, group_no, seat)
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
