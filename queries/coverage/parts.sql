-- One row per part that is counted on its own on the pinned day.
select distinct part::varchar as part from annotated_proteins
where getvariable('by_evidence') and part is not null and _today(days)
union all
select unnest(['C', 'F', 'P']) where getvariable('split') = 'aspect'
union all
select '' where not getvariable('by_part')
order by part
