-- One row per annotation of one protein and interval, in order of time.
create or replace temp table intervals as
with own as materialized (from store.annotations where protein_key = _protein_key($id)),
names as (
    select term_no, arg_max(name, valid_from) as name
    from store.terms semi join own using (term_no)
    group by term_no
)
select
    valid_from, valid_to, _go_id(term_no) as term, name, negated, relation, evidence, reference,
    with_from, assigned_by, extension, isoform
from own
join store.supports using (support_no)
left join names using (term_no)
order by all
