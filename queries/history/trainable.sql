-- One row per live term that is trainable in the last release or once was; or, with $just_short,
-- per term that lacks at most so many groups.
with terms as (
    select
        term_no,
        coalesce(max(groups) filter (date = getvariable('days')[-1]), 0) as groups,
        min(date) filter (groups >= $min_groups) as first_trainable
    from counts
    group by term_no
)
select
    _go_id(term_no) as term, name, aspect, groups, first_trainable,
    greatest($min_groups - groups, 0) as short_by
from terms
join _terms_at(getvariable('days')[-1]) using (term_no)
semi join (select successor_no as term_no from _successors_at(getvariable('days')[-1])) using (term_no)
where if($just_short::integer is null, first_trainable is not null, short_by between 1 and $just_short)
order by groups desc, term
