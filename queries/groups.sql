-- Loading groups and group terms, in the order of the steps.

-- name: stage
-- The tables that readers of groups fill, by name, before anything is numbered.

-- One row per member. Without a member, the row marks presence; without a genome, only the group.
create temp table staged_members (line bigint, group_id varchar, genome varchar, member varchar);

-- One row per group and family that claims it, with the number of members behind the claim.
create temp table staged_families (group_id varchar, family varchar, members bigint);

-- One row per member and accession. `leads` marks the first accession of each row of the file.
create temp table staged_accessions (
    protein_key bigint, member varchar, genome varchar, leads boolean
);

-- One row per gene that an OrthoXML file declares.
create temp table staged_genes (gene_id varchar, species varchar, protein varchar);

-- One row per element of an OrthoXML file's families, numbered in the file's order. A gene
-- reference has a gene_id, and a family's root has no parent.
create temp table staged_nodes (
    node bigint, parent bigint, root bigint, line bigint,
    is_duplication boolean, gene_id varchar, family varchar
);

-- One row per declared gene, once its species is known as a genome.
create temp table genes (gene_id varchar, genome varchar, protein varchar);

-- One row per genome.
create temp table numbered_genomes (
    genome_no integer, genome varchar, taxon integer, name varchar, first_released date,
    tree_tip varchar
);

-- One row per group and genome in which it is present, in order.
create temp table staged_presence (group_no integer, genome_no integer, kinship tinyint);

-- name: other_origin
-- One row per other origin among the other groups releases.
select distinct origin from store.releases
where source = 'groups' and release <> $day and origin <> $origin

-- name: oma_members
-- Stage one row per member of a block of OMA groups. A fingerprint never ends in a digit.
insert into staged_members
select line, group_id, left(member, 5), member
from (select line, fields[1] as group_id, unnest(fields[2:]) as member from block)
where right(member, 1) between '0' and '9'

-- name: repeated_groups
-- One row per line of a group that has several lines, in a file that gives each group one.
-- Groups whose lines differ are taken out.
create temp table repeats as
with repeated as (
    select group_id from staged_members group by group_id having min(line) < max(line)
),
contents as (
    select line, group_id, list_sort(list(distinct (genome, member))) as content
    from staged_members
    semi join repeated using (group_id)
    group by line, group_id
)
select
    line,
    group_id,
    line > min(line) over same_group as is_repeat,
    count(distinct content) over same_group > 1 as differs
from contents
window same_group as (partition by group_id);

delete from staged_members where group_id in (select group_id from repeats where differs);

from repeats order by line

-- name: species_codes
-- One row per species of an OrthoXML file whose proteins all have OMA ids of one code.
select species, min(left(protein, 5))
from staged_genes
group by species
having bool_and(regexp_full_match(protein, $oma_id)) and count(distinct left(protein, 5)) = 1

-- name: name_genes
-- Stage one row per declared gene, with the genome of its species.
insert into genes
select distinct gene_id, genome, protein
from staged_genes
join (select unnest($species::varchar[]) as species, unnest($genomes::varchar[]) as genome) using (species);

-- One row per family of an OrthoXML file. One without an id is named after its first protein.
create temp table families as
select root, coalesce(min(family), min(protein)) as family
from staged_nodes
left join genes using (gene_id)
group by root
having count(protein) > 0

-- name: ambiguous_ids
-- One row per id that an OrthoXML file gives to two genes or to two families, for the first few.
select 'genes', gene_id from genes group by gene_id having count(*) > 1
union all
select 'families', family from staged_nodes where family is not null group by family having count(*) > 1
order by 1, 2
limit 3

-- name: undeclared_genes
-- One row per reference to a gene that the OrthoXML file does not declare.
select line, gene_id from staged_nodes anti join genes using (gene_id)
where gene_id is not null
order by node

-- name: family_members
-- Stage each family of an OrthoXML file as a group, with all its genes as members.
insert into staged_members
select line, family, genome, protein
from (select line, root, gene_id from staged_nodes)
join families using (root)
join genes using (gene_id);

insert into staged_families select family, family, 1 from families;

-- name: place_members
-- Give each staged member that has no genome the genome of the one gene with its name.
update staged_members
set genome = declared.genome
from (
    select protein, min(genome) as genome from genes group by protein having count(distinct genome) = 1
) declared
where staged_members.genome is null and staged_members.member = declared.protein;

-- One row per staged member without a genome, which is taken out.
delete from staged_members where genome is null and member is not null returning line, member

-- name: number
-- Number groups and members in the order of their names, so that the order of rows cannot matter.

-- One row per group.
create temp table numbered_groups as
select (row_number() over (order by group_id) - 1)::integer as group_no, group_id
from (select distinct group_id from staged_members);

-- One row per member.
create temp table numbered_members as
select
    group_no,
    (row_number() over (partition by group_no order by genome_no, member) - 1)::integer as member_no,
    genome_no,
    member
from (
    select distinct group_no, genome_no, member
    from staged_members
    join numbered_groups using (group_id)
    join numbered_genomes using (genome)
    where member is not null
)
order by group_no, member_no;

-- One row per group and genome that holds a member.
create temp table member_presence as
select distinct group_no, genome_no, 1::tinyint as kinship
from staged_members
join numbered_groups using (group_id)
join numbered_genomes using (genome)
order by group_no, genome_no;

drop table staged_members;

-- One row per member and name that other files may use: its id, or a FASTA header's first word.
create temp view member_names as
select member as name, group_no, member_no, genome_no from numbered_members
union all
select split_part(member, ' ', 1), group_no, member_no, genome_no
from numbered_members
where contains(member, ' ');

-- name: member_cells
-- One row per group of a slab, counted from its first, and genome that holds a member.
select group_no - $first, genome_no
from member_presence
where group_no between $first and $first + $count - 1

-- name: own_accessions
-- One row per member whose name holds its accession: P12345, or sp|P12345|NAME as in UniProt's FASTA.
select distinct regexp_extract(member, $pattern, 1), member, null::varchar, false
from numbered_members
where regexp_matches(member, $pattern)

-- name: join_accessions
-- One row per staged name and accession that belongs to a member, and the file rows that gave it.
create temp table joined_accessions as
select staged.member as name, genome_no, protein_key, count(*) filter (leads) as file_rows
from staged_accessions staged
left join numbered_genomes using (genome)
semi join member_names on member_names.name = staged.member
where staged.genome is null or genome_no is not null
group by staged.member, genome_no, protein_key;

drop table staged_accessions;

-- One row: how many rows of the accessions file are kept, and how many repeat another.
select count(*), coalesce(sum(file_rows - 1), 0) from joined_accessions where file_rows > 0

-- name: member_accessions
-- One row per member and accession.
select distinct group_no, member_no, member_names.genome_no, protein_key
from member_names
join joined_accessions given using (name)
where coalesce(given.genome_no = member_names.genome_no, true)
order by group_no, member_no, protein_key

-- name: accession_share
-- One row: the members of the release being loaded, those with an accession, and those that the
-- nearest annotation release holds, with that release's date.
with mapped as (
    select group_no, member_no, protein_key
    from store.member_accessions
    where release = $day
),
held as (
    select protein_key from _proteins_at(_nearest_release('goa', $day))
),
reachable as (
    from held
    union all
    select protein_key
    from _primary_accessions_at(_nearest_release('goa', $day))
    where primary_key in (from held)
)
select
    (select count(*) from numbered_members),
    (select count(distinct (group_no, member_no)) from mapped),
    (select count(distinct (group_no, member_no)) from mapped semi join reachable using (protein_key)),
    _nearest_release('goa', $day)

-- name: paired_proteins
-- One row per distinct protein in a batch of pairs. A label is a name, and on a second line the
-- genome's number where the name of its file tells that.
create or replace temp table paired as
select
    code,
    split_part(label, chr(10), 1) as name,
    try_cast(split_part(label, chr(10), 2) as integer) as genome_no
from batch;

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

-- name: join_families
-- One row per gene of the OrthoXML file, with the groups that it is a member of.
create temp table numbered_genes as
select gene_id, placed.genome_no, list(group_no) filter (group_no is not null) as groups
from (select gene_id, protein, genome_no from genes join numbered_genomes using (genome)) placed
left join member_names on name = protein and member_names.genome_no = placed.genome_no
group by gene_id, placed.genome_no;

-- One row per group and family that holds one of its members.
create temp table group_roots as
select group_no, root, count(*) as members
from (select root, unnest(groups) as group_no from staged_nodes join numbered_genes using (gene_id))
group by group_no, root;

insert into staged_families
select group_id, family, members
from group_roots
join numbered_groups using (group_no)
join families using (root);

-- One row: the gene references in families that hold a member, and those in the other families.
select count(*) filter (is_related), count(*) filter (not is_related)
from (
    select root in (select root from group_roots) as is_related
    from staged_nodes
    semi join numbered_genes using (gene_id)
)

-- name: family_nodes
-- One row per element of the families that hold a member, parents before their children.
select root, parent - root as parent, is_duplication, genome_no, groups
from staged_nodes
semi join group_roots using (root)
left join numbered_genes using (gene_id)
order by node

-- name: groups
-- One row per group, with the family that holds most of its members.
select group_no, group_id, family
from numbered_groups
left join (
    select group_id, arg_min(family, (-members, family)) as family
    from staged_families
    group by group_id
) using (group_id)
order by group_no

-- name: given_terms
-- One row per group and term that is staged for it.
select distinct group_id, unnest(terms) as term_no from staged_terms order by group_id, term_no

-- name: given_share
-- One row: the groups release that staged terms apply to, how many groups they name, how many of
-- those it holds, and a few ids from each side.
with named as (select distinct group_id from staged_terms),
held as (select group_id from _groups_at($day))
select
    _groups_release($day),
    (select count(*) from named),
    (select count(*) from named semi join held using (group_id)),
    (select min(group_id, 3) from named),
    (select min(group_id, 3) from held)
