-- One row per live term of gosubset_prok, in the latest ontology that has this subset.
with marked as (
    select term_no, valid_from, valid_to
    from store.terms
    where not obsolete and 'gosubset_prok' in string_split(subsets, ' ')
),
latest as (
    select max(release) as release
    from store.releases
    where source = 'go' and exists (from marked where _covers(valid_from, valid_to, release))
)
select _go_id(term_no) as term
from marked, latest
where _covers(valid_from, valid_to, release)
order by term
