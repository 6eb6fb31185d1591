-- One row per parent that the file cites and does not define.
select distinct target
from links
anti join (select term_no from staged_terms union all select term_no from staged_term_successors) defined
    on defined.term_no = target_no
where relation in ('is_a', 'part_of') and not obsolete
order by target
