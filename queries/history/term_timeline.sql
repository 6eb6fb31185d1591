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
