-- One row per annotation added, withdrawn or edited, of any evidence. A withdrawn and an added row
-- are one edit if they agree on protein, term, negation and evidence code. The closest pair first.
create temp table annotation_changes as
with differing as (
    select
        protein_key, term_no, support_no, taxon,
        bool_or(_covers(valid_from, valid_to, getvariable('after'))) as is_added
    from store.annotations
    where _covers(valid_from, valid_to, getvariable('before')) <> _covers(valid_from, valid_to, getvariable('after'))
    group by protein_key, term_no, support_no, taxon
    having count(*) = 1  -- Two intervals: it left and came back.
),
described as (
    select
        *,
        (relation, with_from, taxon, interacting_taxon, extension, isoform) as substance,
        row_number() over (
            partition by protein_key, term_no, negated, evidence, substance, is_added
            order by reference, assigned_by
        ) as twin
    from differing join store.supports using (support_no)
),
twinned as (
    select *, count(*) over (partition by protein_key, term_no, negated, evidence, substance, twin) = 2 as has_twin
    from described
),
paired as (
    select *, row_number() over (
        partition by protein_key, term_no, negated, evidence, has_twin, is_added
        order by substance, twin
    ) as pair
    from twinned
)
select
    protein_key, term_no, negated, evidence,
    case when count(*) = 2 then 'edited' when bool_or(is_added) then 'added' else 'withdrawn' end as change,
    if(count(*) = 2, concat_ws(
        ', ',
        if(min([reference]) <> max([reference]), 'reference', null),
        if(min([assigned_by]) <> max([assigned_by]), 'assigned_by', null),
        if(min([with_from]) <> max([with_from]), 'with_from', null),
        if(min([relation]) <> max([relation]), 'relation', null),
        if(min((taxon, interacting_taxon)) <> max((taxon, interacting_taxon)), 'taxon', null),
        if(min([extension]) <> max([extension]), 'extension', null),
        if(min([isoform]) <> max([isoform]), 'isoform', null)
    ), null) as fields,
    max(reference) filter (not is_added) as reference_before,
    max(reference) filter (is_added) as reference_after,
    max(assigned_by) filter (not is_added) as assigned_by_before,
    max(assigned_by) filter (is_added) as assigned_by_after
from paired
group by protein_key, term_no, negated, evidence, has_twin, pair
