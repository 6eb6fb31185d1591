-- Follow groups from one release to another, through the accessions of their members.

-- One row per release in a list, but the last, and the release that follows it there.
create or replace macro _steps(dates) as table
select unnest(dates[:-2]) as from_release, unnest(dates[2:]) as to_release;

-- One row per member of these releases and accession, a secondary one replaced by its primary.
create or replace macro _current_accessions(dates) as table
select release, group_no, member_no, coalesce(primary_key, protein_key) as protein_key
from store.member_accessions
left join _primary_accessions_at('9999-12-31') using (protein_key)
where list_contains(dates, release);

-- One row per step and link between two groups, or per group that has no link in that step.
create or replace macro _links_along(dates) as table
with steps as (from _steps(dates)),
held as materialized (from _current_accessions(dates)),
overlap as (
    select
        from_release, to_release, earlier.group_no as from_group_no, later.group_no as to_group_no,
        count(distinct earlier.member_no) as shared
    from steps
    join held earlier on earlier.release = from_release
    join held later on later.release = to_release and later.protein_key = earlier.protein_key
    where from_release <> to_release
    group by all
),
-- A member that strays from one lasting group to another makes no link: a link is the largest
-- overlap of one of its two groups.
by_accession as (
    select
        *, shared = max(shared) over (partition by from_release, from_group_no) as is_main_heir
    from overlap
    qualify is_main_heir or shared = max(shared) over (partition by to_release, to_group_no)
),
-- Tools number their groups anew in each run. Only the ids of a user's table are taken to last.
by_id as (
    select
        from_release, to_release, earlier.group_no as from_group_no, later.group_no as to_group_no,
        null::bigint as shared, true as is_main_heir
    from steps
    join store.releases r on r.source = 'groups' and r.release = from_release
    join store.groups earlier on earlier.release = from_release
    join store.groups later on later.release = to_release and later.group_id = earlier.group_id
    where r.origin = 'table' or from_release = to_release
),
linked as materialized (
    from by_accession
    union all
    from by_id
    anti join by_accession using (from_release, from_group_no)
    anti join by_accession using (to_release, to_group_no)
)
select from_release, to_release, from_group_no, to_group_no, shared::integer as shared, case
    when is_main_heir and count(*) over (partition by to_release, to_group_no) > 1 then 'merged'
    when count(*) over (partition by from_release, from_group_no) > 1 then 'split'
    else 'continued'
end as link
from linked
union all
select from_release, to_release, from_group_no, null, 0, 'gone'
from (select release as from_release, group_no as from_group_no from store.groups)
join steps using (from_release)
anti join linked using (from_release, from_group_no)
union all
select from_release, to_release, null, to_group_no, 0, 'new'
from (select release as to_release, group_no as to_group_no from store.groups)
join steps using (to_release)
anti join linked using (to_release, to_group_no);

-- One row per link between the groups of any two releases. In one release, each group continues.
create or replace macro _group_links(earlier_release, later_release) as table
select from_group_no, to_group_no, shared, link
from _links_along([earlier_release::date, later_release::date]);
