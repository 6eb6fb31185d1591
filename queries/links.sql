-- Reading profiles and the species tree for `links`.

-- name: n_groups
-- One row: the number of groups.
select count(*) from _groups_at(_pinned_day())

-- name: genomes
-- One row per genome, in order, with its node in the species tree or -1.
select coalesce(name, genome) as name, coalesce(node, -1) as node
from _genomes_at(_pinned_day())
left join (
    select label, min(node) as node from store.tree_nodes
    where release = _groups_release(_pinned_day())
    group by label
) on label = tree_tip
order by genome_no

-- name: tree
-- One row per node of the species tree, in order: its parent, or -1.
select coalesce(parent, -1) from store.tree_nodes
where release = _groups_release(_pinned_day())
order by node

-- name: profiles
-- One row per group of a range that any genome has: a bit for each genome, up to {last_bit}.
select group_no, bitstring_agg(genome_no, 0, {last_bit})::blob as profile
from _presence_at(_pinned_day())
where group_no >= $start and group_no < $stop
group by group_no

-- name: term_groups
-- One row per group that has a term.
select group_no from _group_terms_at(_pinned_day()) where term_no = $term_no

-- name: lineages
-- One row per named taxon that holds several genomes, with their numbers. The smallest come first.
with recursive tree as materialized (from _taxa_at(_pinned_day())),
lineage(genome_no, taxon, height) as (
    select genome_no, coalesce(successor, taxon), 0
    from _genomes_at(_pinned_day())
    left join _merged_taxa_at(_pinned_day()) using (taxon)
    union
    select genome_no, parent, height + 1 from lineage join tree using (taxon) where parent <> taxon
)
select name, list(genome_no)
from lineage
join tree using (taxon)
where name is not null and name not in ('root', 'cellular organisms')
group by taxon, name
having count(*) > 1
order by count(*), min(height), name
