-- One row: the vote of one group on one term.
select
    coalesce((
        select votes from _votes_at(_pinned_day())
        where group_no = getvariable('group_no') and term_no = getvariable('term_no')
    ), 0) as votes,
    coalesce((select voters from _voters_at(_pinned_day()) where group_no = getvariable('group_no')), 0) as voters,
    exists (
        from _labels_at(_pinned_day())
        where group_no = getvariable('group_no') and term_no = getvariable('term_no')
    ) as has_term,
    exists (
        from _given_at(_pinned_day()) join _implied_at(_pinned_day()) using (term_no)
        where group_no = getvariable('group_no') and label_no = getvariable('term_no')
    ) as is_given,
    (select name from _terms_at(_pinned_day()) where term_no = getvariable('term_no')) as name
