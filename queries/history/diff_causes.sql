-- One row per protein and term that one release has and the other lacks, with exactly one cause.
-- The ontology is the cause if it alone would have made the change, with the annotations held still.
create temp table protein_changes as
with moved as (
    select cited_no
    from (from successors where state = 'before') earlier
    full join (from successors where state = 'after') later using (cited_no)
    -- A term that is simply new has not moved.
    where coalesce(earlier.successor_no, cited_no) is distinct from later.successor_no
),
-- Terms on which the other release has a NOT, or a kind of unselected row that this one lacks.
contested as (
    select distinct if(state = 'after', 'rewired', 'after') as state, protein_key, term_no
    from (
        select state, protein_key, term_no from denied
        union all
        select min(state), protein_key, term_no
        from unselected
        group by protein_key, term_no, evidence, iea_source
        having min(state) = max(state)
    )
),
marked as (
    select
        state, protein_key, term_no, is_iea,
        moved.cited_no is not null as is_moved,
        contested.state is not null as is_contested
    from witnesses
    left join moved using (cited_no)
    left join contested using (state, protein_key, term_no)
),
changed as (
    select
        protein_key, label_no as term_no,
        bool_or(state = 'after') as is_gained,
        bool_or(state = 'rewired') as is_rewired,
        bool_or(is_moved and state = 'before') as moved_before,
        bool_or(is_moved and state = 'rewired') as moved_rewired,
        bool_or(is_contested) as is_contested,
        bool_and(is_iea or state = 'rewired') as iea_only
    from marked
    join implied using (state, term_no)
    group by protein_key, label_no
    having bool_or(state = 'before') <> bool_or(state = 'after')
),
lasting as (
    select protein_key from _proteins_at(getvariable('before'))
    intersect
    select protein_key from _proteins_at(getvariable('after'))
)
select
    changed.protein_key, term_no, is_gained, iea_only,
    case
        when lasting.protein_key is null and changed.protein_key > _group_key(0) then 'protein added or removed'
        when is_gained = is_rewired then if(
            if(is_gained, moved_rewired, moved_before or moved.cited_no is not null),
            'term merged or obsoleted',
            'ontology edge changed'
        )
        when is_contested then 'change of evidence'
        when is_gained then 'new evidence'
        else 'withdrawal'
    end as cause
from changed
left join lasting using (protein_key)
left join moved on moved.cited_no = term_no
