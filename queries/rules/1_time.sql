-- Which release of each source is in force on a day.
-- Macros that start with an underscore are private, and work on stored numbers.

-- A year reaches the rules as the day that it stands for. Where a line has had a second release by
-- that day, the year comes as noon of it, and each line then takes its first release of the year.
create or replace macro _pinned_day() as
    coalesce(getvariable('as_of')::timestamp, timestamp '9999-12-31');

create or replace macro _is_year(as_of) as hour(as_of::timestamp) = 12;

create or replace macro _covers(since, until, as_of) as
    since <= as_of::date and (until is null or until > as_of::date);

-- The source of annotations, whoever made them.
create or replace macro _annotations() as 'goa';

create or replace macro _is_chosen(line) as
    line is null or getvariable('lines') is null or list_contains(getvariable('lines')::varchar[], line);

-- One row per release of annotations or group terms, in the chosen lines.
create or replace macro _label_releases() as table
select source, line, release from store.releases
where source in (_annotations(), 'group-terms') and _is_chosen(line);

create or replace macro _annotation_releases() as table
select line, release from _label_releases() where source = _annotations();

-- One row per chosen line that has a release in force.
create or replace macro _line_releases_at(as_of) as table
with so_far as (
    select source, line, max(release) as latest, min(if(year(release) = year(as_of::date), release, null)) as first_of_year
    from _label_releases()
    where release <= as_of::date
    group by source, line
)
-- In a year with annotations, group terms follow the day, as the other sources do.
select source, line, if(
    _is_year(as_of) and (source = _annotations() or count(if(source = _annotations(), first_of_year, null)) over () = 0),
    coalesce(first_of_year, latest),
    latest
) as release
from so_far;

-- Whether a row of a versioned table of annotations is in a chosen line's release in force.
-- It reads variables and no table, so that DuckDB can reduce it to a filter that skips blocks.
create or replace macro _in_force(line_no, since, until, as_of) as
    (getvariable('line_nos') is null or list_contains(getvariable('line_nos')::smallint[], line_no))
    and _covers(since, until, if(
        _is_year(as_of),
        coalesce((getvariable('first_releases')::map(bigint, date))[year(as_of::date) * 1000 + line_no], as_of::date),
        as_of::date
    ));

create or replace macro _latest_release(of_source, as_of) as (
    select max(r.release) from store.releases r
    where r.source = of_source and r.release <= as_of::date and _is_chosen(r.line)
);

-- For GO, groups and taxonomy, the earliest release stands in before its own date.
create or replace macro _nearest_release(of_source, as_of) as (
    select coalesce(max(r.release) filter (r.release <= as_of::date), min(r.release))
    from store.releases r
    where r.source = of_source and _is_chosen(r.line)
);

create or replace macro _go_day(as_of) as coalesce(getvariable('go_as_of')::date, as_of::date);

create or replace macro _groups_day(as_of) as
    coalesce(getvariable('groups_as_of')::date, as_of::date);

create or replace macro _go_release(as_of) as _nearest_release('go', _go_day(as_of));

create or replace macro _groups_release(as_of) as _nearest_release('groups', _groups_day(as_of));

create or replace macro _taxonomy_release(as_of) as _nearest_release('taxonomy', as_of);

-- One row per chosen line of group terms that has a release in force. Group terms name the groups
-- of the release in force on their own date, and no others.
create or replace macro _group_terms_releases(as_of) as table
select line, max(given.release) as release
from _label_releases() given
join _line_releases_at(as_of) latest using (source, line)
where source = 'group-terms'
    and given.release <= latest.release
    and _nearest_release('groups', given.release) = _groups_release(as_of)
group by line;

-- One row per release that a day's answers rest on.
create or replace macro _releases_used_at(as_of) as table
with chosen(source, line, asked, release) as (
    select 'go', null, _go_day(as_of), _go_release(as_of)
    union all select source, line, release, release from _line_releases_at(as_of) where source = _annotations()
    union all select 'groups', null, _groups_day(as_of), _groups_release(as_of)
    union all select 'group-terms', line, release, release from _group_terms_releases(as_of)
    union all select 'taxonomy', null, as_of::date, _taxonomy_release(as_of)
    union all select 'constraints', null, as_of::date, _nearest_release('constraints', as_of)
    union all select 'accessions', null, as_of::date, _nearest_release('accessions', as_of)
)
select r.*, release > asked as stands_in
from chosen
join store.releases r using (source, release)
where r.line is not distinct from chosen.line;
