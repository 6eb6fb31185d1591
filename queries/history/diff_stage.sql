-- Record the pinned state under the name `state`.
insert into witnesses
select getvariable('state'), protein_key, cited_no, term_no, bool_and(evidence = 'IEA')
from _positive_at(_pinned_day())
join store.supports using (support_no)
group by protein_key, cited_no, term_no
union all
select getvariable('state'), _group_key(group_no), cited_no, term_no, false
from _given_at(_pinned_day())
where getvariable('level') = 'groups';

insert into implied
select getvariable('state'), term_no, label_no
from _implied_at(_pinned_day())
semi join (from witnesses where state = getvariable('state')) using (term_no);

insert into successors
select getvariable('state'), term_no, successor_no from _successors_at(_pinned_day())
where getvariable('state') <> 'rewired';

insert into denied
select distinct getvariable('state'), protein_key, term_no from _denied_at(_pinned_day())
where getvariable('state') <> 'before';

insert into unselected
select getvariable('state'), protein_key, successor_no, evidence, iea_source
from _facts_at(_pinned_day())
anti join _selected_at(_pinned_day()) using (protein_key, term_no, support_no, taxon)
join store.supports using (support_no)
join _successors_at(_pinned_day()) using (term_no)
where getvariable('state') <> 'before' and not negated;
