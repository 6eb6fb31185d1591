-- What coverage needs of the pinned release. Nothing is propagated further than it must be.

-- One row per positive annotation, with the part that it falls in.
create or replace temp table positives as
with positive as not materialized (from vault.main._positive_at(_pinned_day()))
select *, '' as part from positive
where getvariable('split') not in ('aspect', 'evidence_class', 'iea_source')
union all
select positive.*, aspect from positive join _terms_at(_pinned_day()) using (term_no)
where getvariable('split') = 'aspect'
union all
select positive.*, if(getvariable('split') = 'iea_source', iea_source, _evidence_class(evidence))
from positive join store.supports using (support_no)
where getvariable('split') in ('evidence_class', 'iea_source');

-- A group has some term exactly when it has one directly below a root, so only those are voted on.
create or replace temp table top_labels as
with implied as materialized (from vault.main._implied_at(_pinned_day()))
select implied.term_no, label_no, aspect
from implied
semi join (select term_no as label_no from implied group by term_no having count(*) = 1) using (label_no)
join _terms_at(_pinned_day()) label on label.term_no = label_no;

create or replace temp macro _implied_at(as_of) as table
select term_no, label_no from top_labels
where getvariable('split') <> 'aspect' or aspect = getvariable('part');

-- A kind of evidence votes on its own. An aspect shares its voters with the others.
create or replace temp macro _positive_at(as_of) as table
select * exclude (part) from positives
where getvariable('split') in ('', 'aspect', 'clade', 'genome') or part = getvariable('part');
