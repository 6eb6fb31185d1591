-- Ask the rules about the pinned ontology, which is in force on the days in `era`.
insert into leads
select cited.term_no, successor_no, aspect, _era()
from _successors_at(_pinned_day()) cited
join _terms_at(_pinned_day()) live on live.term_no = successor_no
where not _is_root(successor_no);

-- A group has some term exactly when it has a top-level one, so only those are voted on.
insert into top_labels
select term_no, label_no, _era()
from _implied_at(_pinned_day())
semi join (
    select term_no as label_no from _implied_at(_pinned_day()) group by term_no having count(*) = 1
) using (label_no);
