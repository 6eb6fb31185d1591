-- One row per protein in `paired` whose genome is known, and group that it is a member of, if any.
-- Its genome comes from its file's name, else from the one member or gene with its name, else from
-- the code that starts an OMA id. `turn` counts a protein's groups from 1.
with members as materialized (
    select distinct name, genome_no, group_no from member_names semi join paired using (name)
),
declared as (
    select name, if(min(genome_no) = max(genome_no), min(genome_no), null) as genome_no
    from (
        select name, genome_no from members
        union all
        select protein, genome_no
        from genes semi join paired on protein = paired.name join numbered_genomes using (genome)
    )
    group by name
),
placed as (
    select code, paired.name, coalesce(paired.genome_no, declared.genome_no, coded.genome_no) as genome_no
    from paired
    left join declared using (name)
    left join numbered_genomes coded
        on coded.genome = if(regexp_full_match(paired.name, $oma_id), left(paired.name, 5), null)
)
select
    code, genome_no, coalesce(group_no, -1) as group_no,
    row_number() over (partition by code) as turn
from placed
left join members using (name, genome_no)
where genome_no is not null
