-- Propagate to the terms in `labels` alone, by the pinned day's ontology.
create or replace temp table implying as
select term_no, label_no from vault.main._implied_at(_pinned_day())
where label_no in (select unnest(getvariable('labels')::integer[]));

create or replace temp macro _implied_at(as_of) as table from implying;
