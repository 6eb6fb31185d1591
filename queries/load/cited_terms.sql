-- One row per GO id that the release cites.
select
    term_no::integer as term_no,
    _go_id(term_no) as term,
    if(chr(aspect) in ('P', 'F', 'C'), chr(aspect), null) as aspect
from staged_terms
