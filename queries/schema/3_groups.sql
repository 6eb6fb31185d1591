-- Stored per release, since group numbers and member ids mean nothing outside theirs.
-- group_no and genome_no count from 0 in the order of the ids.

create table if not exists store.groups (
    release date, group_no integer, group_id varchar,
    family varchar  -- the HOG that holds the group, where one is known
);

create table if not exists store.genomes (
    release date, genome_no integer, genome varchar, taxon integer, name varchar,
    first_released date, tree_tip varchar
);

-- member_no counts a group's members from 0.
create table if not exists store.members (
    release date, group_no integer, member_no integer, genome_no integer, member varchar
);

-- The proteins of `load annotations` that have a member's id. Derived anew when either side changes.
create table if not exists store.member_tool_proteins (
    release date, group_no integer, member_no integer, genome_no integer, protein_key bigint
);

create table if not exists store.member_accessions (
    release date, group_no integer, member_no integer, genome_no integer, protein_key bigint
);

-- kinship is the closest that the genome holds: 1 a member, 2 an ortholog, 3 a paralog.
create table if not exists store.presence (
    release date, group_no integer, genome_no integer, kinship tinyint
);

create table if not exists store.given_terms (
    release date, group_id varchar, term_no integer, line varchar
);

-- Only the groups that their file, or a file of names, gives a name or a description.
create table if not exists store.group_names (
    release date, group_no integer, name varchar, description varchar
);

-- The gene symbols that came with members.
create table if not exists store.member_names (
    release date, group_no integer, member_no integer, symbol varchar
);

-- A species tree in preorder, so parents come before their children. The root has no parent, and
-- only tips have a label. A genome is on the tip whose label is its tree_tip.
create table if not exists store.tree_nodes (
    release date, node integer, parent integer, length double, label varchar
);
