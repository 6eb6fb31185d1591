-- Which release of each source is in force on a day.
-- Macros that start with an underscore are private, and work on stored numbers.

create or replace macro _pinned_day() as
    coalesce(getvariable('as_of')::date, date '9999-12-31');

create or replace macro _covers(since, until, as_of) as
    since <= as_of::date and (until is null or until > as_of::date);

create or replace macro _latest_release(of_source, as_of) as (
    select max(r.release) from store.releases r
    where r.source = of_source and r.release <= as_of::date
);

-- For GO, groups and taxonomy, the earliest release stands in before its own date.
create or replace macro _nearest_release(of_source, as_of) as (
    select coalesce(max(r.release) filter (r.release <= as_of::date), min(r.release))
    from store.releases r
    where r.source = of_source
);

create or replace macro _go_day(as_of) as coalesce(getvariable('go_as_of')::date, as_of::date);

create or replace macro _groups_day(as_of) as
    coalesce(getvariable('groups_as_of')::date, as_of::date);

create or replace macro _go_release(as_of) as _nearest_release('go', _go_day(as_of));

create or replace macro _groups_release(as_of) as _nearest_release('groups', _groups_day(as_of));

create or replace macro _taxonomy_release(as_of) as _nearest_release('taxonomy', as_of);

-- Group terms name the groups of the release in force on their own date, and no others.
create or replace macro _group_terms_release(as_of) as (
    select max(given.release)
    from store.releases given
    where given.source = 'group-terms'
        and given.release <= as_of::date
        and _nearest_release('groups', given.release) = _groups_release(as_of)
);
