-- One row per evidence code: how many of its claims still stood some years after they appeared.
-- A claim is a line's protein, term and code, so a new reference or assigner does not end it.
-- $years = 2: judge each claim this many calendar years on, or in the first release after that
with claims as (
    select line, protein, term, evidence, min(valid_from) as since
    from annotation_history
    where not negated
    group by line, protein, term, evidence
),
judged as (
    select claims.line, protein, term, evidence, judged_on
    from claims
    asof join (select line, year(date) as year, min(date) as judged_on from releases where source = 'goa' group by all) r
        on claims.line = r.line and year(since) + $years::integer <= r.year
),
outcomes as (
    select j.evidence, exists (
        from annotation_history h
        where h.line = j.line and h.protein = j.protein and h.term = j.term and h.evidence = j.evidence
            and not h.negated and h.valid_from <= judged_on and coalesce(h.valid_to, 'infinity') > judged_on
    ) as stands
    from judged j
)
select evidence, count(*) as claims, count(*) filter (stands) as survived, survived / claims as share
from outcomes
group by evidence
order by claims desc, evidence
