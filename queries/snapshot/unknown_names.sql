-- One row per name in the user's answer that the pinned releases do not have.
select distinct name
from asked answer(name)
where not case $kind
    when 'genome' then exists (from _genomes_at(_pinned_day()) where genome = answer.name)
    when 'group_id' then exists (from _groups_at(_pinned_day()) where group_id = answer.name)
    else exists (from _successors_at(_pinned_day()) where term_no = _term_no(answer.name))
end
order by name
