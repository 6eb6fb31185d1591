-- One row per group and term that is staged for it.
select distinct group_id, unnest(terms) as term_no from staged_terms order by group_id, term_no
