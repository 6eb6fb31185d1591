-- Releases, cached answers and timelines.

-- name: release_days
-- One row per day, up to $until, on which annotations or group terms were released.
select distinct release
from _label_releases()
where release <= $until
order by release

-- name: lines
-- One row per chosen line that has a release by $until.
select distinct line from _label_releases() where release <= $until order by line

-- name: breaks
-- One row per publisher's break after $since and up to $until that the evidence set can feel.
select line, release, message
from _publisher_breaks()
where release > $since and release <= $until
    and (iea_source is null or getvariable('evidence') is null or _in_evidence_set('IEA', iea_source, ''))
order by release, line

-- name: only_pinned_day
-- For a session that asks about the pinned day alone: look its releases up once. As constants they
-- make plans smaller, and let scans skip the blocks of other releases.
set variable in_force = {
    go: _go_release(_pinned_day()),
    groups: _groups_release(_pinned_day())
};
create or replace temp macro _go_release(as_of) as getvariable('in_force').go;
create or replace temp macro _groups_release(as_of) as getvariable('in_force').groups;

-- name: any_day
-- Undo `only_pinned_day`.
drop macro if exists temp.main._go_release;
drop macro if exists temp.main._groups_release;

-- name: cache_inputs
-- One row per release that an answer for this day rests on.
select loaded_at, source, line, release, fingerprint, scope_taxon, scope_taxonomy
from _releases_used_at($day)
left join store.lines using (line)
order by source, line

-- name: cache_find
-- The stored answer with this key, if there is one.
select answer from store.answers where key = $key

-- name: cache_prune
-- Delete the answers that no one can ask for again.
delete from store.answers
where definitions <> $definitions
    or not list_has_all((select list(loaded_at) from store.releases), loads)

-- name: cache_add
-- Store one answer.
insert into store.answers values ($key, $definitions, $loads, $answer)

-- name: protein_timeline
-- One row per annotation of one protein and interval, in order of time.
with own as materialized (from store.annotations where protein_key = $key)
select
    valid_from, valid_to, _go_id(term_no) as term, name, negated, relation, evidence, reference,
    with_from, assigned_by, extension, isoform, line
from own
join (from store.lines where _is_chosen(line)) using (line_no)
join store.supports using (support_no)
left join (from _term_names() semi join own using (term_no)) using (term_no)
order by all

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
    select line_no, valid_from, valid_to, count(*) as annotations
    from store.annotations where term_no = $term_no
    group by line_no, valid_from, valid_to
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
        'rows that cite it{}: {:,} ({:,} new, {:,} gone)',
        if((select count(distinct line) from _annotation_releases()) > 1, ' in ' || line, ''),
        coalesce(sum(annotations) filter (_covers(valid_from, valid_to, release)), 0)::bigint,
        coalesce(sum(annotations) filter (valid_from = release), 0)::bigint,
        coalesce(sum(annotations) filter (valid_to = release), 0)::bigint
    )
    from _annotation_releases()
    join store.lines using (line)
    join intervals using (line_no)
    where valid_from <= release and coalesce(valid_to, release) >= release
    group by line, release
)
select date, event, detail from events order by date, position, event, detail
