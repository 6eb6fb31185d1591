-- One row per member of a group and annotation that gives it a term.
select member, protein, term, evidence, reference
from (from members where group_id = $group)
left join (
    from positive($release) where term in (select term from ancestors where ancestor = $term)
) using (protein)
