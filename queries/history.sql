-- Questions about the past.

-- name: answer_find
-- The stored answer with this key, if there is one.
select answer from store.answers where key = $key

-- name: answer_inputs
-- One row per release that an answer for this day rests on.
select source, release, loaded_at, fingerprint, scope_taxon, scope_taxonomy
from releases_in_force_at($day) in_force
join store.releases r using (source)
cross join store.warehouse
where r.release = in_force.date
order by source

-- name: answer_keep
-- Store one answer.
insert into store.answers values ($key, $definitions, $loads, $answer)

-- name: answer_prune
-- Delete the answers that no one can ask for again.
delete from store.answers
where definitions <> $definitions
    or not list_has_all((select list(loaded_at) from store.releases), loads)

-- name: conflicts
-- One row per pair of a NOT annotation and a positive one that it cancels, in order.
from conflicts order by all

-- name: count_groups
-- One row per term that a group has at the pinned day: how many do.
select _pinned_day() as date, term_no, count(*) as groups
from _group_terms_at(_pinned_day())
group by term_no

-- name: diff_annotation_rows
-- One row per annotation added, withdrawn or edited.
select _protein_name(protein_key) as protein, _go_id(term_no) as term, * exclude (protein_key, term_no)
from annotation_changes
order by all

-- name: diff_annotation_summary
-- One row per kind of change, set of edited fields and evidence class.
select change, fields, _evidence_class(evidence) as evidence_class, count(*) as annotations
from annotation_changes
group by change, fields, evidence_class
order by annotations desc, change, fields, evidence_class

-- name: diff_annotations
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

-- name: diff_causes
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

-- name: diff_classes
-- One row per evidence class: its annotations in the releases in force on two days.
select
    value,
    coalesce(sum(annotations) filter (release = _latest_release('goa', $before)), 0) as earlier,
    coalesce(sum(annotations) filter (release = _latest_release('goa', $after)), 0) as later
from store.annotation_counts
where dimension = 'evidence_class'
group by value
having earlier + later > 0
order by value

-- name: diff_groups
-- One row per group term gained or lost. Two groups are the same group if each is the other's
-- largest overlap. All the terms of any other group count as gained or lost with its members.
create temp view changes as
with pairs as (
    select from_group_no, to_group_no
    from _group_links(getvariable('groups_before'), getvariable('groups_after'))
    where from_group_no is not null and to_group_no is not null
    qualify row_number() over (partition by from_group_no order by shared desc, to_group_no) = 1
        and row_number() over (partition by to_group_no order by shared desc, from_group_no) = 1
),
labels as (
    select state, group_no as from_group_no, to_group_no, term_no, votes
    from group_labels left join pairs on from_group_no = group_no
    where state <> 'regrouped'
    union all
    select state, from_group_no, group_no, term_no, votes
    from group_labels left join pairs on to_group_no = group_no
    where state = 'regrouped'
),
changed as materialized (
    select
        from_group_no, to_group_no, term_no,
        bool_or(state = 'regrouped') as is_gained,
        bool_or(state = 'after') = is_gained as without_regrouping,
        bool_and(votes is null) as only_given
    from labels
    group by from_group_no, to_group_no, term_no
    having bool_or(state = 'before') <> is_gained
),
members as (select distinct group_no as from_group_no, protein_key from speakers),
by_votes as (
    select from_group_no, term_no, is_gained, cause, bool_and(iea_only) as iea, count(*) as proteins
    from protein_changes
    join members using (protein_key)
    semi join changed using (from_group_no, term_no, is_gained)
    group by from_group_no, term_no, is_gained, cause
),
-- Under `--vote annotated`, a member's first term or the loss of its last moves the denominator.
by_voters as (
    select from_group_no, not is_gained as is_gained, cause, count(*) as terms
    from protein_changes
    semi join (
        select protein_key from witnesses where state <> 'rewired'
        group by protein_key having min(state) = max(state)
    ) using (protein_key)
    join members using (protein_key)
    where _vote_rule() = 'annotated' and protein_key > _group_key(0)
    group by all
)
select
    earlier.group_id as group_before, later.group_id as group_after, term_no, is_gained,
    case
        when from_group_no is null or to_group_no is null then 'group membership changed'
        -- With neither votes nor voters to blame, a member's accession leads to another protein.
        when without_regrouping then coalesce(votes.cause, voters.cause, 'protein added or removed')
        when only_given then if(is_gained, 'new evidence', 'withdrawal')
        else 'group membership changed'
    end as cause,
    coalesce(without_regrouping and from_group_no + to_group_no is not null and votes.iea, false) as iea_only
from changed
left join (
    select from_group_no, term_no, is_gained, arg_min(cause, (-proteins, cause)) as cause, bool_and(iea) as iea
    from by_votes group by from_group_no, term_no, is_gained
) votes using (from_group_no, term_no, is_gained)
left join (
    select from_group_no, is_gained, arg_min(cause, (-terms, cause)) as cause
    from by_voters group by from_group_no, is_gained
) voters using (from_group_no, is_gained)
left join (from store.groups where release = getvariable('groups_before')) earlier on earlier.group_no = from_group_no
left join (from store.groups where release = getvariable('groups_after')) later on later.group_no = to_group_no

-- name: diff_proteins
-- One row per protein term gained or lost.
create temp view changes as
select protein, term_no, is_gained, cause, iea_only
from protein_changes
join (
    select protein_key, protein from _proteins_at(getvariable('before'))
    union
    select protein_key, protein from _proteins_at(getvariable('after'))
) using (protein_key)

-- name: diff_rows
-- One row per protein term or group term that was gained or lost.
select
    changes.* exclude (term_no, is_gained, cause, iea_only),
    _go_id(term_no) as term, name, if(is_gained, 'gained', 'lost') as change, cause, iea_only
from changes
left join (select term_no, arg_max(name, valid_from) as name from store.terms group by term_no) using (term_no)
order by all

-- name: diff_setup
-- Room for the three states that a diff compares: `before`, `after`, and between them `rewired`,
-- which has the earlier annotations under the later ontology.

-- Terms loaded for a group are explained like those of one more member, which has this key.
create temp macro _group_key(group_no) as -(1::bigint << 62) - group_no;

create temp table witnesses (state varchar, protein_key bigint, cited_no integer, term_no integer, is_iea boolean);
create temp table implied (state varchar, term_no integer, label_no integer);
create temp table successors (state varchar, cited_no integer, successor_no integer);
create temp table denied (state varchar, protein_key bigint, term_no integer);
create temp table unselected (state varchar, protein_key bigint, term_no integer, evidence varchar, iea_source varchar);
create temp table group_labels (state varchar, group_no integer, term_no integer, votes integer, voters integer);
create temp table speakers (state varchar, group_no integer, protein_key bigint);

-- name: diff_stage
-- Record the pinned state under the name `state`.
insert into witnesses
select getvariable('state'), protein_key, cited_no, term_no, bool_and(evidence = 'IEA')
from _positive_at(_pinned_day())
join store.supports using (support_no)
group by protein_key, cited_no, term_no
union all
select getvariable('state'), _group_key(group_no), cited_no, term_no, false
from _given_at(_pinned_day())
where getvariable('level') = 'groups';

insert into implied
select getvariable('state'), term_no, label_no
from _implied_at(_pinned_day())
semi join (from witnesses where state = getvariable('state')) using (term_no);

insert into successors
select getvariable('state'), term_no, successor_no from _successors_at(_pinned_day())
where getvariable('state') <> 'rewired';

insert into denied
select distinct getvariable('state'), protein_key, term_no from _denied_at(_pinned_day())
where getvariable('state') <> 'before';

insert into unselected
select getvariable('state'), protein_key, successor_no, evidence, iea_source
from _facts_at(_pinned_day())
anti join _selected_at(_pinned_day()) using (protein_key, term_no, support_no, taxon)
join store.supports using (support_no)
join _successors_at(_pinned_day()) using (term_no)
where getvariable('state') <> 'before' and not negated;

-- name: diff_stage_groups
-- Record the pinned state's group terms, and who speaks for each group, under the name `state`.
insert into group_labels
select getvariable('state'), group_no, term_no, votes, voters from _group_terms_at(_pinned_day());

insert into speakers
select getvariable('state'), group_no, protein_key from _member_proteins_at(_pinned_day())
where getvariable('state') <> 'regrouped'
union all
select getvariable('state'), group_no, _group_key(group_no) from _groups_at(_pinned_day())
where getvariable('state') <> 'regrouped';

-- name: diff_summary
-- One row per cause. The `_iea` columns count the changes that rested on IEA rows alone.
select
    cause,
    count(*) filter (is_gained) as gained,
    count(*) filter (not is_gained) as lost,
    gained - lost as net,
    count(*) filter (is_gained and iea_only) as gained_iea,
    count(*) filter (not is_gained and iea_only) as lost_iea
from unnest(getvariable('causes')::varchar[]) with ordinality causes(cause, position)
left join changes using (cause)
group by cause, position
order by position

-- name: find_group
-- The number of the group with this id in the pinned release, if there is one.
select group_no from _groups_at(_pinned_day()) where group_id = $id

-- name: find_symbol
-- One row per protein that ever had this symbol, or this id in another letter case.
select distinct protein from store.proteins
where lower(symbol) = lower($text) or lower(protein) = lower($text)
order by protein
limit 50

-- name: find_term
-- One row per term that has, or once had, this id or name, with the live term that it leads to now.
with found as (
    select term_no from store.terms where term_no = _term_no($text)
    union select term_no from store.terms where _term_no($text) is null and lower(name) = lower(trim($text))
    union select term_no from store.term_successors where term_no = _term_no($text)
    union select term_no from store.cited_terms where term_no = _term_no($text)
)
select term_no, successor_no, _is_root(successor_no) as is_root
from found
left join _successors_at(_pinned_day()) using (term_no)
-- An obsolete term may have left its name to a live one.
qualify successor_no is not null or count(successor_no) over () = 0
order by term_no

-- name: groups_release
-- One row: the release of groups in force, or null.
select _groups_release(_pinned_day())

-- name: only_group
-- Let the rules see only the group `group_no` and its members' rows, for the rest of the session.
-- An evidence set without a name is a condition, which may look at other proteins' rows too.
create temp table own_members as
from _members_at(_pinned_day()) where group_no = getvariable('group_no');

create temp table own_proteins as
select distinct group_no, seat, genome_no, protein_key from _member_proteins_at(_pinned_day())
where group_no = getvariable('group_no');

create temp table own_facts as from _facts_at(_pinned_day()) semi join own_proteins using (protein_key);

create temp macro _facts_at(as_of) as table
from own_facts where getvariable('evidence') is not null
union all
from vault.main._facts_at(as_of) where getvariable('evidence') is null;

create temp table own_selected as
from _selected_at(_pinned_day()) semi join own_proteins using (protein_key);

create temp macro _members_at(as_of) as table from own_members;
create temp macro _member_proteins_at(as_of) as table from own_proteins;
create temp macro _selected_at(as_of) as table from own_selected;

-- Planning the rules takes longer than running them on so few rows, so it is done once.
create temp table own_positive as from _positive_at(_pinned_day());
create temp macro _positive_at(as_of) as table from own_positive;
create temp table own_ballots as from _ballots_at(_pinned_day());
create temp macro _ballots_at(as_of) as table from own_ballots;

-- name: only_labels
-- Propagate to the terms in `labels` alone, by the pinned day's ontology.
create or replace temp table implying as
select term_no, label_no from vault.main._implied_at(_pinned_day())
where label_no in (select unnest(getvariable('labels')::integer[]));

create or replace temp macro _implied_at(as_of) as table from implying;

-- name: only_pinned_day
-- For a session that asks about the pinned day alone: look its releases up once. As constants they
-- make plans smaller, and let scans skip the blocks of other releases.
set variable in_force = {
    go: _go_release(_pinned_day()),
    groups: _groups_release(_pinned_day()),
    group_terms: _group_terms_release(_pinned_day())
};
create temp macro _go_release(as_of) as getvariable('in_force').go;
create temp macro _groups_release(as_of) as getvariable('in_force').groups;
create temp macro _group_terms_release(as_of) as getvariable('in_force').group_terms;

-- name: only_rows_on_labels
-- Let the rules see only the rows that can bear on the terms in `labels` at the pinned day: those
-- on or below them, and any NOT above those. `--vote annotated` needs the rest, to find the voters.
create or replace temp table bearing_terms as
with below as (select term_no from _implied_at(_pinned_day()))
select term_no, successor_no in (from below) as is_below
from _successors_at(_pinned_day())
where successor_no in (select ancestor_no from _ancestors_at(_pinned_day()) semi join below using (term_no));

create or replace temp table bearing_rows as
select selected.* from vault.main._selected_at(_pinned_day()) selected
join bearing_terms using (term_no)
where _vote_rule() = 'members' and (is_below or negated);

create or replace temp macro _selected_at(as_of) as table
from bearing_rows
union all
from vault.main._selected_at(as_of) where _vote_rule() = 'annotated';

-- Once DuckDB knows how few groups have a vote, it counts the voters of those alone.
create or replace temp table bearing_votes as from vault.main._votes_at(_pinned_day());
create or replace temp macro _votes_at(as_of) as table from bearing_votes;

-- name: protein_timeline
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

-- name: ranks
-- One row per rank of the taxonomy.
select distinct rank from _taxa_at(_pinned_day()) where rank is not null order by rank

-- name: release_days
-- One row per day, up to the pinned one, on which annotations or group terms were released.
select distinct release
from store.releases
where source in ('goa', 'group-terms') and release <= _pinned_day()
order by release

-- name: similar_groups
-- The few group ids closest to a misspelt one.
select group_id from groups
order by jaro_winkler_similarity(lower(group_id), lower($id)) desc, group_id
limit 5

-- name: similar_terms
-- The few term names closest to a misspelt one.
select name from terms where name is not null
order by jaro_winkler_similarity(lower(name), lower($text)) desc, name
limit 5

-- name: term_counts
-- One row per release and term. A term that was asked for has a row even where no group has it.
with wanted as (
    select date, term_no from counts where len(getvariable('labels')) = 0
    union all
    select date, term_no
    from unnest(getvariable('days')::date[]) days(date), unnest(getvariable('labels')::integer[]) asked(term_no)
),
names as (select term_no, arg_max(name, valid_from) as name, arg_max(aspect, valid_from) as aspect from store.terms group by term_no)
select date, _go_id(term_no) as term, name, aspect, coalesce(groups, 0) as groups
from wanted
left join counts using (date, term_no)
left join names using (term_no)
order by term, date

-- name: term_groups
-- One row per group that has the one term in `labels`, the most votes first.
create temp table term_groups as
select group_id, _go_id(term_no) as term, votes, voters, given
from _group_terms_at(_pinned_day())
join _groups_at(_pinned_day()) using (group_no)
where term_no = getvariable('labels')[1]
order by votes desc nulls last, group_no

-- name: term_timeline
-- One row per event in the life of one term.
with versions as (
    select
        *,
        lag(valid_to) over by_date is not distinct from valid_from as follows,
        lead(valid_from) over by_date is not distinct from valid_to as is_followed,
        lag(name) over by_date as former_name,
        lag(obsolete) over by_date as was_obsolete
    from store.terms
    where term_no = $term_no
    window by_date as (order by valid_from)
),
links as (
    select 'parent' as kind, relation || ' ' as prefix, parent_no as other_no, valid_from, valid_to
    from store.term_parents where term_no = $term_no
    union all
    select 'successor', '', successor_no, valid_from, valid_to
    from store.term_successors where term_no = $term_no and successor_no <> term_no
    union all
    select 'former id', '', term_no, valid_from, valid_to
    from store.term_successors where successor_no = $term_no and successor_no <> term_no
),
named_links as (
    select kind, valid_from, valid_to, prefix || concat_ws(' ', _go_id(other_no), (
        select arg_max(name, t.valid_from) from store.terms t
        where t.term_no = other_no and t.valid_from <= links.valid_from
    )) as detail
    from links
),
intervals as (
    select valid_from, valid_to, count(*) as annotations
    from store.annotations where term_no = $term_no
    group by valid_from, valid_to
),
events(date, position, event, detail) as (
    select valid_from, 1, 'defined', name from versions where not follows
    union all select valid_from, 2, 'renamed', name from versions
        where follows and name <> former_name and obsolete = was_obsolete
    union all select valid_from, 3, if(obsolete, 'obsoleted', 'restored'), null from versions
        where obsolete <> (follows and was_obsolete)
    union all select valid_to, 3, 'removed', null from versions where not is_followed
    union all select valid_to, 4, kind || ' removed', detail from named_links where valid_to is not null
    union all select valid_from, 5, kind || ' added', detail from named_links
    union all
    select release, 6, 'annotated', format(
        'rows that cite it: {:,} ({:,} new, {:,} gone)',
        coalesce(sum(annotations) filter (_covers(valid_from, valid_to, release)), 0)::bigint,
        coalesce(sum(annotations) filter (valid_from = release), 0)::bigint,
        coalesce(sum(annotations) filter (valid_to = release), 0)::bigint
    )
    from store.releases
    join intervals on valid_from <= release and coalesce(valid_to, release) >= release
    where source = 'goa'
    group by release
)
select date, event, detail from events order by date, position, event, detail

-- name: trainable
-- One row per live term that is trainable in the last release or once was; or, with $just_short,
-- per term that lacks at most so many groups.
with terms as (
    select
        term_no,
        coalesce(max(groups) filter (date = getvariable('days')[-1]), 0) as groups,
        min(date) filter (groups >= $min_groups) as first_trainable
    from counts
    group by term_no
)
select
    _go_id(term_no) as term, name, aspect, groups, first_trainable,
    greatest($min_groups - groups, 0) as short_by
from terms
join _terms_at(getvariable('days')[-1]) using (term_no)
semi join (select successor_no as term_no from _successors_at(getvariable('days')[-1])) using (term_no)
where if($just_short::integer is null, first_trainable is not null, short_by between 1 and $just_short)
order by groups desc, term

-- name: why
-- One row per member of a group and annotation that bears on a term, or per member without one.
create temp table findings as
with recursive below as materialized (
    select term_no from _implied_at(_pinned_day()) where label_no = getvariable('term_no')
),
edges as materialized (
    select term_no, parent_no, relation from _parents_at(_pinned_day()) semi join below using (term_no)
),
-- Downwards from the term, a level at a time, so that each path is a shortest one.
paths(term_no, path) using key (term_no) as (
    select getvariable('term_no')::integer, _go_id(getvariable('term_no'))
    union all
    select edges.term_no, min(concat_ws(' ', _go_id(edges.term_no), relation, path))
    from paths
    join edges on parent_no = paths.term_no
    where edges.term_no not in (select term_no from recurring.paths)
    group by edges.term_no
),
bearing as (
    select
        f.protein_key, f.term_no as cited_no, f.support_no,
        if(f.term_no = successor_no, '', _go_id(f.term_no) || ' replaced_by ') || path as path,
        case
            when (f.protein_key, f.term_no, f.support_no, f.taxon)
                in (select (protein_key, cited_no, support_no, taxon) from own_positive) then 'supports'
            when (f.protein_key, f.term_no, f.support_no, f.taxon)
                in (select (protein_key, term_no, support_no, taxon) from _selected_at(_pinned_day()))
                then 'cancelled by NOT'
            else 'outside the evidence set'
        end as finding
    from own_facts f
    join store.supports using (support_no)
    join _successors_at(_pinned_day()) s using (term_no)
    join paths on paths.term_no = successor_no
    where not negated
    union all
    select distinct protein_key, cited_no, support_no, null, 'NOT'
    from _denied_at(_pinned_day()) semi join below using (term_no)
),
members as (
    select
        seat, member, genome,
        genome_no in (select genome_no from _electorate_at(_pinned_day())) is true as in_scope,
        seat in (select seat from own_proteins semi join own_positive using (protein_key)) as has_terms,
        (select min(protein_key) from own_proteins p where p.seat = m.seat) as first_key
    from own_members m
    left join _genomes_at(_pinned_day()) using (genome_no)
),
found as (
    select
        member, genome, _protein_name(coalesce(protein_key, first_key)) as protein,
        in_scope and (has_terms or _vote_rule() = 'members') as is_voter,
        in_scope and bool_or(finding is not distinct from 'supports') over (partition by seat) as voted,
        case
            when not in_scope then 'outside the taxon scope'
            when finding is not null then finding
            when has_terms then 'other terms only'
            when first_key is null then 'no accession'
            else 'no terms'
        end as finding,
        _go_id(cited_no) as term, evidence, reference, with_from, assigned_by, path
    from members
    left join (from own_proteins join bearing using (protein_key) join store.supports using (support_no)) using (seat)
    union all
    select
        null, null, null, false, false, 'loaded for the group', _go_id(cited_no), null, null, null, null,
        if(cited_no = term_no, '', _go_id(cited_no) || ' replaced_by ') || path
    from _given_at(_pinned_day())
    join paths using (term_no)
    where group_no = getvariable('group_no')
)
select *, $votes::bigint as votes, $voters::bigint as voters, $has_term::boolean as has_term
from found
order by
    member is not null, voted desc, max(term) over (partition by member) is null, is_voter desc,
    protein is null, member, finding <> 'supports', term, evidence, reference, with_from

-- name: why_vote
-- One row: the vote of one group on one term.
select
    coalesce((
        select votes from _votes_at(_pinned_day())
        where group_no = getvariable('group_no') and term_no = getvariable('term_no')
    ), 0) as votes,
    coalesce((select voters from _voters_at(_pinned_day()) where group_no = getvariable('group_no')), 0) as voters,
    exists (
        from _labels_at(_pinned_day())
        where group_no = getvariable('group_no') and term_no = getvariable('term_no')
    ) as has_term,
    exists (
        from _given_at(_pinned_day()) join _implied_at(_pinned_day()) using (term_no)
        where group_no = getvariable('group_no') and label_no = getvariable('term_no')
    ) as is_given,
    (select name from _terms_at(_pinned_day()) where term_no = getvariable('term_no')) as name
