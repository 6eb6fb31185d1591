-- One row per IEA source: how often an experiment later confirmed or refuted its claims.
-- An experiment confirms on the same term or one below, and refutes with a NOT on the same term or
-- one above. Claims that an experiment had already settled when they appeared are left out.
-- title: IEA claims that experiments confirmed
-- $least = 1: leave out the sources with fewer claims
with history as (
    select protein, coalesce(successor, term) as term, negated, evidence_class, iea_source, valid_from
    from annotation_history
    left join term_successors using (term)
),
claims as (
    select protein, term, iea_source, min(valid_from) as since
    from history
    where evidence_class = 'electronic' and not negated
    group by protein, term, iea_source
),
experiments as (from history where evidence_class = 'experimental'),
verdicts as (
    select protein, term, negated, valid_from from experiments
    union all
    select protein, ancestor, negated, valid_from from experiments join term_ancestors using (term)
    where not negated
    union all
    select protein, below.term, negated, valid_from
    from experiments join term_ancestors below on below.ancestor = experiments.term
    where negated
),
outcomes as (
    select iea_source, bool_or(not negated) as is_confirmed, bool_or(negated) as is_refuted
    from claims
    left join verdicts using (protein, term)
    group by protein, term, iea_source, since
    having coalesce(min(valid_from) > since, true)
)
select
    iea_source,
    count(*) as claims,
    count(*) filter (is_confirmed) as confirmed,
    count(*) filter (is_refuted) as refuted,
    confirmed / claims as share_confirmed
from outcomes
group by iea_source
having claims >= $least::integer
order by claims desc, iea_source
