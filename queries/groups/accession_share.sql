-- One row: the members of the release being loaded, those with an accession, and those that the
-- nearest annotation release holds, with that release's date.
with mapped as (
    select group_no, seat, protein_key
    from store.member_accessions
    where release = getvariable('release')
),
held as (
    select protein_key from _proteins_at(_nearest_release('goa', getvariable('release')))
),
reachable as (
    from held
    union all
    select secondary_key
    from _secondary_accessions_at(_nearest_release('goa', getvariable('release')))
    group by secondary_key
    having count(*) = 1 and min(primary_key) in (from held)
)
select
    (select count(*) from numbered_members),
    (select count(distinct (group_no, seat)) from mapped),
    (select count(distinct (group_no, seat)) from mapped semi join reachable using (protein_key)),
    _nearest_release('goa', getvariable('release'))
