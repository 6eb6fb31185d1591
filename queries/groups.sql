-- Loading groups and group terms, in the order of the steps.

-- name: stage
-- The tables that readers of groups fill, by name, before anything is numbered.

-- One row per member. Without a member, the row marks presence; without a genome, only the group.
create temp table staged_members (line bigint, group_id varchar, genome varchar, member varchar);

-- One row per group whose own file says more of it.
create temp table staged_names (group_id varchar, name varchar, description varchar, family varchar);

-- The rows of other files, before their ids are matched with the groups'.
create temp table added_members as from staged_members;
create temp table added_names (line bigint, group_id varchar, name varchar, description varchar);

-- One row per member whose row has a gene symbol or accessions.
create temp table staged_details (
    genome varchar, member varchar, symbol varchar, protein_keys bigint[], file varchar
);

create temp table staged_tree (node integer, parent integer, length double, label varchar);

-- One row per group and family that claims it, with the number of members behind the claim.
create temp table staged_families (group_id varchar, family varchar, members bigint);

-- One row per member and accession. Only the first accession of a file's row has its line.
create temp table staged_accessions (
    protein_key bigint, member varchar, genome varchar, line bigint
);

-- The same, once its member is found.
create temp table joined_accessions (
    protein_key bigint, group_no integer, member_no integer, genome_no integer, line bigint
);

-- One row per gene that an OrthoXML file declares.
create temp table staged_genes (gene_id varchar, species integer, protein varchar);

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

-- name: repeated_rows
-- One row per line that repeats another, or contradicts it, in a file that has a line per {key}.
-- Those lines are taken out.
create temp table repeats as
with repeated as (
    select {key} from staged_members group by {key} having min(line) < max(line)
),
contents as (
    select line, {key} as id, sum(distinct hash(group_id, genome, member)) as content
    from staged_members
    semi join repeated using ({key})
    group by line, {key}
)
select line, id, count(distinct content) over same_id > 1 as differs
from contents
window same_id as (partition by id)
qualify differs or line > min(line) over same_id;

delete from staged_members where line in (select line from repeats);

from repeats order by line

-- name: repeated_lines
-- One row: how many lines of {table} hold nothing that an earlier line does not.
select (select count(distinct line) from {table}) - count(distinct line)
from (select min(line) as line from {table} group by {columns})

-- name: species_codes
-- One row per species of an OrthoXML file whose proteins all have OMA ids of one code.
select species, min(left(protein, 5))
from staged_genes
where species > 0
group by species
having bool_and(regexp_full_match(protein, $oma_id)) and count(distinct left(protein, 5)) = 1

-- name: name_genes
-- Stage one row per declared gene, with the genome of its species.
insert into genes
select distinct gene_id, ($genomes::varchar[])[species], protein from staged_genes where species > 0;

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
select node, family, genome, protein
from (select node, root, gene_id from staged_nodes)
join families using (root)
join genes using (gene_id);

insert into staged_families select family, family, 1 from families;

-- name: place_members
-- Give each staged member the genome of the one gene with its name.
update staged_members
set genome = declared.genome
from (
    select protein, min(genome) as genome from genes group by protein having count(distinct genome) = 1
) declared
where staged_members.member = declared.protein;

-- Where genomes share a name, FastOMA's OG_7 or HOG:7 has those genes of the family HOG:7_1, if it
-- has as many as the family does.
create temp macro number_in(id) as try_cast(regexp_extract(id, '\d+') as bigint);

update staged_members
set genome = shared.genome
from (
    with unplaced as (
        select rowid as place, number_in(group_id) as number, member as protein,
            row_number() over same_name as copy, count(*) over same_name as copies
        from staged_members
        where genome is null
        window same_name as (partition by group_id, member)
    ),
    in_families as (
        select genome, number_in(families.family) as number, protein,
            row_number() over same_name as copy, count(*) over same_name as copies
        from staged_nodes
        join families using (root)
        join genes using (gene_id)
        where protein in (select protein from unplaced) and $is_fastomas
        window same_name as (partition by number, protein)
    )
    select place, genome from unplaced join in_families using (number, protein, copy, copies)
) shared
where staged_members.rowid = place;

-- One row per line with a member that is still without a genome. Those lines are taken out.
create temp table unplaced_lines as
select line, min(member) as member
from staged_members
where genome is null and member is not null
group by line;

delete from staged_members where line in (select line from unplaced_lines);

select line, member, member in (select protein from genes) from unplaced_lines

-- name: number_groups
-- One row per group. Numbers follow the names, so that the order of rows cannot matter.
create temp table numbered_groups as
select (row_number() over (order by group_id) - 1)::integer as group_no, group_id
from (select distinct group_id from staged_members where group_id is not null);

select count(*) from numbered_groups

-- name: match_groups
-- One row per id in {table}, with the staged group of that id, or else the one group that differs
-- only in letter case or in the zeros after its letters, as COG1 does from COG0001.
create or replace temp macro spelling(id) as regexp_replace(upper(id), '([A-Z])0+(\d)', '\1\2');

create or replace temp table matches as
with ours as (select group_id from numbered_groups),
theirs as materialized (select distinct group_id as given from {table}),
inexact as (from theirs anti join ours on given = group_id)
select given, group_id from theirs join ours on given = group_id
union all
select given, if(count(*) = 1, min(group_id), null)
from inexact
left join (from ours anti join theirs on given = group_id) on spelling(given) = spelling(group_id)
group by given;

-- One row: the lines that are new but match no group, the ids that do, and a few ids of each side.
create or replace temp table match_counts as
select
    (
        select count(distinct line)
        from (
            select min(line) as line, columns(* exclude line)
            from {table}
            where group_id in (select given from matches where matches.group_id is null)
            group by all
        )
    ),
    count(group_id),
    min(given, 3),
    (select min(group_id, 3) from numbered_groups)
from matches;

create or replace temp table {table} as
select added.* replace (matches.group_id as group_id)
from {table} added
join matches on given = added.group_id
where matches.group_id is not null;

from match_counts

-- name: add_members
insert into staged_members from added_members;
delete from added_members;

-- One row, if two files without genomes use one name for proteins that have no accession in common.
select one.member, [one.file, other.file]
from staged_details one
join staged_details other on one.member = other.member and one.file < other.file
where one.genome is null and other.genome is null
    and least(len(one.protein_keys), len(other.protein_keys)) > 0
    and not list_has_any(one.protein_keys, other.protein_keys)
limit 1

-- name: number_members
-- One row per member, or without a member, per group and genome that holds it.
create temp table cells as
select group_no, genome_no, member
from staged_members
join numbered_groups using (group_id)
left join numbered_genomes using (genome)
where genome_no is not null or member is not null
order by group_no, genome_no, member;

drop table staged_members;

-- The rows are in order, and windows without an order of their own keep it and need no memory.
-- One row per group and genome that holds a member.
create temp table member_presence as
select group_no, genome_no, 1::tinyint as kinship
from cells
where genome_no is not null
qualify group_no is distinct from lag(group_no) over () or genome_no <> lag(genome_no) over ();

-- One row per member.
create temp table numbered_members as
with counted as (
    select *, row_number() over () as place, group_no is distinct from lag(group_no) over () as is_first
    from (
        from cells
        where member is not null
        qualify member is distinct from lag(member) over ()
            or group_no <> lag(group_no) over ()
            or genome_no is distinct from lag(genome_no) over ()
    )
)
select
    group_no,
    (place - max(place * is_first::integer) over (rows unbounded preceding))::integer as member_no,
    genome_no,
    member
from counted;

drop table cells;

-- One row per member and row of a file that gave its symbol or accessions.
create temp view member_details as
select group_no, member_no, members.genome_no, symbol, protein_keys
from (from staged_details left join numbered_genomes using (genome)) details
join numbered_members members
    on members.member = details.member and members.genome_no is not distinct from details.genome_no;

-- One row per member and name that other files may use: its id, or a FASTA header's first word.
create temp view member_aliases as
select member as name, group_no, member_no, genome_no from numbered_members
union all
select split_part(member, ' ', 1), group_no, member_no, genome_no
from numbered_members
where contains(member, ' ');

-- name: group_names
-- One row per group that has a name or a description: its own file's, else that of --names.
select group_no, coalesce(own.name, added.name), coalesce(own.description, added.description)
from numbered_groups
left join (
    select group_id, min(name) as name, min(description) as description from staged_names group by group_id
) own using (group_id)
left join (
    select group_id, min(name) as name, min(description) as description from added_names group by group_id
) added using (group_id)
where coalesce(own.name, added.name, own.description, added.description) is not null
order by group_no

-- name: member_symbols
-- One row per member that came with a gene symbol.
select group_no, member_no, min(symbol)
from member_details
where symbol is not null
group by group_no, member_no
order by group_no, member_no

-- name: member_cells
-- One row per group of a slab, counted from its first, and genome that holds a member.
select group_no - $first, genome_no
from member_presence
where group_no between $first and $first + $count - 1

-- name: member_rows
-- One row: the range of the members' row ids, which inside a transaction does not start at 0.
select coalesce(min(rowid), 0), coalesce(max(rowid) + 1, 0) from numbered_members

-- name: own_accessions
-- One row per member, among $count from the row id $first on, whose name holds its accession.
select regexp_extract(member, $pattern, 1), group_no, member_no, genome_no, null::bigint
from numbered_members
where rowid between $first and $first + $count - 1 and regexp_matches(member, $pattern)

-- name: shared_names
-- One row per line of accessions that names no genome, though several have a member of its name.
-- Its accessions are taken out. An id that matches $unique means one protein in any genome.
create temp table shared_names as
select name, count(distinct genome_no) as genomes, list(distinct line) as lines
from member_aliases
join (select member as name, line from staged_accessions where genome is null and line is not null) using (name)
where name in (select name from member_aliases group by name having min(genome_no) < max(genome_no))
    and not regexp_matches(name, $unique)
group by name;

delete from staged_accessions where genome is null and member in (select name from shared_names);

select unnest(lines) as line, name, genomes from shared_names order by line

-- name: join_accessions
insert into joined_accessions
select protein_key, group_no, member_no, members.genome_no, line
from staged_accessions staged
left join numbered_genomes given using (genome)
join member_aliases members on members.name = staged.member
where staged.genome is null or given.genome_no = coalesce(members.genome_no, given.genome_no);

drop table staged_accessions;

insert into joined_accessions
select unnest(protein_keys), group_no, member_no, genome_no, null from member_details;

-- One row per member and accession, with the first line that gave it.
create temp table member_accessions as
select group_no, member_no, genome_no, protein_key, min(line) as line
from joined_accessions
group by group_no, member_no, genome_no, protein_key
order by group_no, member_no, protein_key;

-- One row: the lines that belong to a member, and those of them that repeat no other.
select
    (select count(distinct line) from joined_accessions),
    (select count(distinct line) from temp.member_accessions)

-- name: sizes
-- One row: the groups, the members, the cells that hold a member, and those that hold any kin.
select
    (select count(*) from numbered_groups),
    (select count(*) from numbered_members),
    (select count(*) from member_presence),
    (select count(*) from staged_presence)

-- name: accession_share
-- One row: the members of the release being loaded that have an accession, and those that the
-- nearest annotation release holds, with that release's date.
with held as (
    select protein_key from _proteins_at(_nearest_release(_annotations(), $day))
),
reachable as (
    from held
    union all
    select protein_key
    from _primary_accessions_at(_nearest_release(_annotations(), $day))
    where primary_key in (from held)
)
select
    (select count(distinct (group_no, member_no)) from temp.member_accessions),
    (select count(distinct (group_no, member_no)) from temp.member_accessions semi join reachable using (protein_key)),
    _nearest_release(_annotations(), $day)

-- name: stage_paired
-- One row per distinct protein in a batch of pairs. A label is a name, and on a second line the
-- genome where its file tells that. OMA's ids are in capitals.
create or replace temp table paired as
select code, if($is_omas, upper(batch.name), batch.name) as name, genome_no
from (
    select code, split_part(label, chr(10), 1) as name, split_part(label, chr(10), 2) as genome
    from batch
) batch
left join numbered_genomes using (genome)
where genome = '' or genome_no is not null

-- name: paired_proteins
-- One row per protein in `paired` whose genome is known, and group that it is a member of, if any.
-- Its genome comes from its file's name, else from the one member or gene with its name, else from
-- the code that starts an OMA id. `turn` counts a protein's groups from 1.
with members as materialized (
    select distinct name, genome_no, group_no from member_aliases semi join paired using (name)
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
left join member_aliases on name = protein and member_aliases.genome_no = placed.genome_no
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
-- One row per group, with the family that its file gives it, or that holds most of its members.
select group_no, group_id, coalesce(given.family, largest.family)
from numbered_groups
left join (select group_id, min(family) as family from staged_names group by group_id) given using (group_id)
left join (
    select group_id, arg_min(family, (-members, family)) as family
    from staged_families
    group by group_id
) largest using (group_id)
order by group_no

-- name: stage_terms
-- One row per row of a file of group terms. `denied` are those of its terms that it marks NOT.
create temp table staged_terms (line bigint, group_id varchar, terms integer[], denied integer[])

-- name: denied_terms
-- One row: the terms that distinct rows deny, and the distinct rows that deny all of theirs.
select coalesce(sum(len(denied)), 0), count(*) filter (terms = denied)
from (select distinct group_id, terms, denied from staged_terms where len(denied) > 0)

-- name: given_terms
-- One row per group and term that a row gives it, and none denies.
select group_id, unnest(terms) as term_no from staged_terms
except
select group_id, unnest(denied) from staged_terms
order by group_id, term_no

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
