-- One row per release and term. A term that was asked for has a row even where no group has it.
with wanted as (
    select date, term_no from counts where len(getvariable('labels')) = 0
    union all
    select date, term_no
    from unnest(getvariable('days')::date[]) days(date), unnest(getvariable('labels')::integer[]) asked(term_no)
),
names as (select term_no, arg_max(name, valid_from) as name, arg_max(aspect, valid_from) as aspect from store.terms group by term_no)
select date, _go_id(term_no) as term, name, aspect, coalesce(groups, 0) as groups
from wanted
left join counts using (date, term_no)
left join names using (term_no)
order by term, date
