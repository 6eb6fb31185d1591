-- One row per dimension and value: how many of the release's annotations have it.
with supports as (
    select
        evidence, iea_source, assigned_by,
        if(iea_source = 'unknown', coalesce(reference, '(empty)'), null) as unknown_reference,
        sum(annotations) as annotations
    from support_uses
    join store.supports using (support_no)
    group by all
),
dimensions as (
    unpivot (select _evidence_class(evidence) as evidence_class, * from supports)
    on columns(* exclude (annotations)) into name dimension value value
)
select dimension, value, sum(annotations)::bigint as annotations
from dimensions
group by dimension, value
union all
select 'taxon', taxon::varchar, sum(annotations)::bigint
from taxon_uses
where taxon <> 0
group by taxon
