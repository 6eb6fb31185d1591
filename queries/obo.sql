-- Staging an ontology.

-- name: closure
-- One row per live term and ancestor, itself included.
with recursive closure(term_no, ancestor_no) as (
    select term_no, term_no from staged_terms where not obsolete
    union
    select closure.term_no, parent_no
    from closure
    join staged_term_parents on staged_term_parents.term_no = closure.ancestor_no
)
select term_no, ancestor_no from closure

-- name: counts
-- One row: the stanzas, the terms, their repeats, the terms of other ontologies (as go-plus imports
-- them), the stanzas without a usable id, and whether the last stanza has a name.
with marked as (select *, term_no is null and ':' in id and id not ilike 'GO:%' as is_foreign from stanzas)
select
    count(*),
    count(distinct term_no),
    count(term_no) - count(distinct term_no),
    count(*) filter (is_foreign),
    coalesce(list([stanza::varchar, id] order by stanza) filter (term_no is null and not is_foreign), []),
    arg_max(name is not null, stanza)
from marked

-- name: is_too_deep
-- One row: whether some path has $most edges, as any cycle makes one have.
with recursive above(term_no, edges) as (
    select distinct parent_no, 1 from staged_term_parents
    union
    select parent_no, edges + 1 from above join staged_term_parents using (term_no) where edges < $most
)
select exists (from above where edges = $most)

-- name: lines
-- One row per line of a [Term] stanza. Its header is kept too, so that an empty one counts.
create temp table obo_lines as
with parts as (select string_split(text, chr(10) || '[') as bodies from (select $text as text)),
stanzas as (select generate_subscripts(bodies, 1) as stanza, unnest(bodies) as body from parts),
lines as (
    select stanza, unnest(string_split(body, chr(10))) as line
    from stanzas
    where lower(left(body, 5)) = 'term]'
)
select stanza, left(line, colon - 1) as tag, ltrim(substr(line, colon + 1)) as value
from (select *, instr(line, ':') as colon from lines)

-- name: stage
-- From lines to terms, their former ids and their edges.
create temp macro _first_word(text) as left(text, instr(text || ' ', ' ') - 1);

create temp table stanzas as
with fields as (
    select
        stanza,
        coalesce(_first_word(min(value) filter (tag = 'id')), '') as id,
        min(value) filter (tag = 'name') as name,
        _first_word(max(value) filter (tag = 'namespace')) as namespace,
        coalesce(max(value) filter (tag = 'is_obsolete') ilike 'true%', false) as obsolete
    from obo_lines
    group by stanza
)
select
    stanza, id, _term_no(id) as term_no, obsolete,
    -- Without a trailing comment, trailing modifiers or escapes.
    regexp_replace(regexp_replace(name, '\s+(!.*|\{\w+=.*|$)', ''), '\\(.)', '\1', 'g') as name,
    -- The short spellings are those of the oldest files.
    case regexp_replace(coalesce(namespace, getvariable('default_namespace')), '.*_', '')
        when 'process' then 'P' when 'function' then 'F' when 'component' then 'C'
    end as aspect
from fields;

create temp table links as
select term_no, obsolete, relation, target, _term_no(target) as target_no
from (
    select stanza, tag as relation, _first_word(value) as target
    from obo_lines where tag in ('is_a', 'alt_id', 'replaced_by')
    union all
    select stanza, 'part_of', regexp_extract(value, '\s+(\S+)', 1)
    from obo_lines where tag = 'relationship' and _first_word(value) in ('part_of', 'BFO:0000050')
)
join stanzas using (stanza)
where term_no is not null;

create temp table staged_terms as
select term_no, name, aspect, obsolete, subsets
from stanzas
semi join (select min(stanza) as stanza from stanzas where term_no is not null group by term_no) using (stanza)
left join (
    select stanza, array_to_string(list_sort(list(_first_word(value))), ' ') as subsets
    from obo_lines where tag = 'subset' group by stanza
) using (stanza);

create temp table staged_term_successors as
with recursive live as (select term_no from staged_terms where not obsolete),
hops as materialized (
    select term_no, coalesce(max(merged_into), max(replaced_by)) as next_no
    from (
        select target_no as term_no, term_no as merged_into, null as replaced_by from links where relation = 'alt_id'
        union all
        select term_no, null, min(target_no) from links where relation = 'replaced_by'
        group by term_no having count(distinct target) = 1
    )
    anti join live using (term_no)
    where term_no is not null
    group by term_no
),
reached(term_no, successor_no) as (
    select term_no, term_no from live
    union all
    select hops.term_no, successor_no from reached join hops on hops.next_no = reached.term_no
)
from reached;

create temp table staged_term_parents as
select distinct child.term_no, parent.term_no as parent_no, relation
from links
join staged_terms child using (term_no)
join staged_term_successors cited on cited.term_no = target_no
join staged_terms parent on parent.term_no = cited.successor_no
where relation in ('is_a', 'part_of')
    and not child.obsolete
    and parent.term_no <> child.term_no
    and parent.aspect is not distinct from child.aspect;

-- name: undefined_parents
-- One row per parent that the file cites and does not define.
select distinct target
from links
anti join (select term_no from staged_terms union all select term_no from staged_term_successors) defined
    on defined.term_no = target_no
where relation in ('is_a', 'part_of') and not obsolete
order by target
