-- One row per annotation and live term, with the days on which it is a positive.
create or replace temp table positives as
select
    _part(if(getvariable('by_evidence'), selected.part, aspect)) as part,
    selected.protein_key, led.term_no, if(getvariable('by_taxon'), taxon, 0::tinyint) as taxon,
    selected.days & led.days & ~coalesce(denied.days, 0) as days
from selected
join (select cited_no, term_no, aspect, bit_or(days) as days from leads group by all) led
    on cited_no = selected.term_no
left join (select protein_key, term_no, bit_or(days) as days from denials group by all) denied
    on denied.protein_key = selected.protein_key and denied.term_no = led.term_no
where not negated;

create or replace temp table annotated_proteins as
select _part(part) as part, protein_key, bit_or(days) as days from positives group by all;
