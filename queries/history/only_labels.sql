-- Propagate to the terms in `labels` alone, for the rest of the session.
create or replace temp macro _implied_at(as_of) as table
select term_no, label_no from vault.main._implied_at(as_of)
where label_no in (select unnest(getvariable('labels')::integer[]))
