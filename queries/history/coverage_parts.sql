-- One row per part that is counted on its own: an aspect, a kind of evidence, or '' for the whole.
select distinct part from positives
where getvariable('split') in ('evidence_class', 'iea_source') and part is not null
union all
select unnest(['C', 'F', 'P']) where getvariable('split') = 'aspect'
union all
select '' where getvariable('split') in ('', 'clade', 'genome')
order by part
