-- Record the pinned state's group terms, and who speaks for each group, under the name `state`.
insert into group_labels
select getvariable('state'), group_no, term_no, votes, voters from _group_terms_at(_pinned_day());

insert into speakers
select getvariable('state'), group_no, protein_key from _member_proteins_at(_pinned_day())
where getvariable('state') <> 'regrouped'
union all
select getvariable('state'), group_no, _group_key(group_no) from _groups_at(_pinned_day())
where getvariable('state') <> 'regrouped';
