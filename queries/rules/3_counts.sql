-- What a release's annotations are made of. It is counted at each load, and again if a rule changes.

-- The relation that GAF 2.2 let publishers fill in for every process, in place of involved_in.
create or replace macro _upstream() as 'acts_upstream_of_or_within';

-- One row per part, such as a release, dimension and value, from the annotations of each support and each taxon.
create or replace macro _annotation_counts(by_support, by_taxon) as table
with supports as (
    select
        part, _evidence_class(evidence) as evidence_class, evidence, iea_source, assigned_by,
        if(iea_source = 'unknown', coalesce(reference, '(empty)'), null) as unknown_reference,
        sum(annotations) as annotations
    from query_table(by_support)
    join store.supports using (support_no)
    group by all
)
select part, dimension, value, sum(annotations)::bigint as annotations
from supports
unpivot (value for dimension in (evidence_class, evidence, iea_source, assigned_by, unknown_reference))
group by all
union all
select part, 'taxon', taxon::varchar, sum(annotations)::bigint
from query_table(by_taxon)
where taxon <> 0
group by all;
