-- One row per chosen genome, with the count that decides between close genomes.
with annotated as (
    select genome_no, sum(annotations) as annotations
    from _member_proteins_at(_pinned_day())
    join (
        select protein_key, count(*) as annotations from _selected_at(_pinned_day()) group by protein_key
    ) using (protein_key)
    group by genome_no
)
select
    genome_no, genome, taxon, name, first_released, tree_tip,
    coalesce(annotations, 0)::bigint as annotations
from clade_genomes
join genomes using (genome)
left join annotated using (genome_no)
order by genome_no
