-- One row per part that is counted on its own: an aspect, a kind of evidence, or '' for the whole.
select distinct part from support_parts semi join (select distinct support_no from positives) using (support_no)
where getvariable('by_evidence') and part is not null
union all
select unnest(['C', 'F', 'P']) where getvariable('split') = 'aspect'
union all
select '' where getvariable('split') in ('', 'clade', 'genome')
order by part
