-- One row per protein term or group term that was gained or lost.
select
    changes.* exclude (term_no, is_gained, cause, iea_only),
    _go_id(term_no) as term, name, if(is_gained, 'gained', 'lost') as change, cause, iea_only
from changes
left join (select term_no, arg_max(name, valid_from) as name from store.terms group by term_no) using (term_no)
order by all
