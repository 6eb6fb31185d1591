-- One row: the stanzas, the terms, their repeats, the terms of other ontologies (as go-plus imports
-- them), the stanzas without a usable id, and whether the last stanza has a name.
with marked as (select *, term_no is null and ':' in id and id not ilike 'GO:%' as is_foreign from stanzas)
select
    count(*),
    count(distinct term_no),
    count(term_no) - count(distinct term_no),
    count(*) filter (is_foreign),
    coalesce(list([stanza::varchar, id] order by stanza) filter (term_no is null and not is_foreign), []),
    arg_max(name is not null, stanza)
from marked
