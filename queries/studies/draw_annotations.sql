-- One row per selected annotation of a member, with a number in [0, 1) that follows from the seed
-- and the annotation's content alone. Keeping those below a fraction gives nested samples.
-- Stored numbers that depend on the order of loading stay out of it: support_no and negative keys.
create or replace temp table drawn_annotations as
with described as (
    select support_no, md5(to_json([
        relation, evidence, reference, with_from, assigned_by, interacting_taxon::varchar,
        extension, isoform
    ])::varchar) as support
    from store.supports
)
select
    protein_key, term_no, support_no, taxon, negated,
    _draw(concat_ws(' ', $seed, coalesce(protein, protein_key::varchar), term_no, taxon, support)) as draw,
    count(*) filter (not negated) over (partition by protein_key) as n_annotations
from _evidence_at(_pinned_day())
semi join _member_proteins_at(_pinned_day()) using (protein_key)
join described using (support_no)
left join store.objects using (protein_key)
