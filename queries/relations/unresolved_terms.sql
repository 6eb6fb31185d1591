-- One row per cited GO id that leads to no live term, and so labels nothing.
with cited as (
    select _annotations() as source, term_no from _selected_at(as_of)
    union all
    select 'group-terms', term_no from _given_terms_at(as_of)
)
select
    source,
    _go_id(term_no) as term,  -- GO id, as published
    case when t.obsolete then 'obsolete' else 'unknown' end as reason,  -- obsolete, or unknown to GO
    count(*) as annotations  -- Selected annotations, or group terms, that cite it
from cited
anti join _successors_at(as_of) using (term_no)
left join _terms_at(as_of) t using (term_no)
group by source, term_no, t.obsolete
