-- One row per protein term gained or lost.
create temp view changes as
select protein, term_no, is_gained, cause, iea_only
from protein_changes
join (
    select protein_key, protein from _proteins_at(getvariable('before'))
    union
    select protein_key, protein from _proteins_at(getvariable('after'))
) using (protein_key)
