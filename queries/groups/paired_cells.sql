-- One row per pair of a block and group that it touches, with the genome of the other protein.
-- A protein's genome comes from its file's name, else from the one member or gene with its name,
-- else from the code that starts an OMA id.
with mentioned as materialized (
    select one as name from pair_block union select other from pair_block
),
members as materialized (
    select distinct name, genome_no, group_no from member_names semi join mentioned using (name)
),
declared as (
    select name, genome_no from members
    union
    select protein, genome_no
    from genes semi join mentioned on protein = mentioned.name join numbered_genomes using (genome)
),
placed as materialized (
    select name, min(genome_no) as genome_no from declared group by name having count(*) = 1
    union all
    select mentioned.name, genome_no
    from mentioned
    anti join declared using (name)
    join numbered_genomes on genome = left(mentioned.name, 5)
    where regexp_full_match(mentioned.name, $oma_id)
),
pairs as materialized (
    select
        pair_block.rowid as pair, one, other,
        coalesce(one_genome, a.genome_no) as one_genome,
        coalesce(other_genome, b.genome_no) as other_genome
    from pair_block
    left join placed a on a.name = one
    left join placed b on b.name = other
)
select pair, group_no, other_genome as genome_no
from pairs join members on name = one and genome_no = one_genome
where other_genome is not null
union all
select pair, group_no, one_genome
from pairs join members on name = other and genome_no = other_genome
where one_genome is not null
