-- One row per group and most specific of its loaded terms, drawn as annotations are.
-- Their ancestors are left out, since they would stand in for every term that is removed.
create or replace temp table drawn_given_terms as
with given as (select distinct group_no, term_no from _given_at(_pinned_day())),
implied as (
    select group_no, ancestor_no as term_no
    from given
    join _ancestors_at(_pinned_day()) using (term_no)
    where ancestor_no <> given.term_no
)
select group_no, term_no, _draw(concat_ws(' ', $seed, group_id, term_no)) as draw
from given
anti join implied using (group_no, term_no)
join _groups_at(_pinned_day()) using (group_no)
