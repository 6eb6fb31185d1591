-- One row per group, by how much commoner it is inside a clade than outside.
-- $taxon: the clade's NCBI taxon id or name
-- look up: taxon
-- $top = 20: keep this many
with sides as (
    select genome, taxon in (select taxon from clade($taxon::integer)) is true as is_inside from genomes
),
sizes as (select count(*) filter (is_inside) as inside, count(*) filter (not is_inside) as outside from sides)
select
    group_id,
    name as group_name,
    count(*) filter (is_inside) / inside as share_inside,
    count(*) filter (not is_inside) / greatest(outside, 1) as share_outside
from profiles
join sides using (genome)
join groups using (group_id)
cross join sizes
where inside > 0
group by group_id, name, inside, outside
order by share_inside - share_outside desc, group_id
limit $top::integer
