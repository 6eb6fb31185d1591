-- The tables that readers of groups fill, by name, before anything is numbered.

-- One row per member. Without a member, the row marks presence; without a genome, only the group.
create temp table staged_members (line bigint, group_id varchar, genome varchar, member varchar);

-- One row per group and family that claims it, with the number of members behind the claim.
create temp table staged_families (group_id varchar, family varchar, members bigint);

-- One row per member and accession. `leads` marks the first accession of each row of the file.
create temp table staged_accessions (
    member varchar, genome varchar, protein_key bigint, leads boolean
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

-- One row per group and genome in which it is present, in order.
create temp table staged_presence (group_no integer, genome_no integer, kinship tinyint);
