-- One row per annotation that vanished and came back.
-- $top = 100: keep this many, the most recent returns
select protein, term, evidence, reference, lag(valid_to) over same as vanished, valid_from as returned, line
from annotation_history
window same as (
    partition by
        line, protein, term, negated, relation, evidence, reference, with_from, assigned_by, taxon,
        interacting_taxon, extension, isoform
    order by valid_from
)
qualify vanished is not null
order by returned desc, protein, term, evidence, reference
limit $top::integer
