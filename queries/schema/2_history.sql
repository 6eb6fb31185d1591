-- Time-versioned tables: one row per fact and interval [valid_from, valid_to).
-- A term is its GO number. A protein is its key (see warehouse/ingest/protein_keys.py).

create table if not exists store.terms (
    term_no integer, name varchar, aspect varchar, obsolete boolean, subsets varchar,
    valid_from date, valid_to date
);

create table if not exists store.term_parents (
    term_no integer, parent_no integer, relation varchar, valid_from date, valid_to date
);

-- The closure of term_parents, in which each live term is its own ancestor.
create table if not exists store.term_ancestors (
    term_no integer, ancestor_no integer, valid_from date, valid_to date
);

-- Each id that leads to a live term, a live term's own id included.
create table if not exists store.term_successors (
    term_no integer, successor_no integer, valid_from date, valid_to date
);

create table if not exists store.annotations (
    protein_key bigint, term_no integer, support_no integer,
    taxon integer,  -- 0 where the file gives none
    valid_from date, valid_to date, line_no smallint default 0
);

-- Apart from the annotations, so that a new GAF date opens no interval there. No IEA rows.
create table if not exists store.annotation_dates (
    protein_key bigint, term_no integer, support_no integer, taxon integer, date date,
    valid_from date, valid_to date, line_no smallint default 0
);

-- GAF 2.2 let publishers fill in acts_upstream_of_or_within as a default, so it is no part of an
-- annotation's identity. One row per annotation that was published with it, for the export, and
-- another with a null relation if it was also published without.
create table if not exists store.published_relations (
    protein_key bigint, term_no integer, support_no integer, taxon integer, relation varchar,
    valid_from date, valid_to date, line_no smallint default 0
);

create table if not exists store.proteins (
    protein_key bigint, protein varchar, symbol varchar, name varchar, object_type varchar,
    valid_from date, valid_to date, line_no smallint default 0
);

-- Other names, such as locus tags. Releases of many organisms are too large to keep theirs.
create table if not exists store.synonyms (
    protein_key bigint, synonym varchar, valid_from date, valid_to date, line_no smallint default 0
);

-- The isoforms that annotations name, such as P12345-2, and their entries.
create table if not exists store.isoforms (
    isoform_key bigint, entry_key bigint, valid_from date, valid_to date, line_no smallint default 0
);

-- The ids that annotations cite, which the ontology may lack.
create table if not exists store.cited_terms (
    term_no integer, term varchar, aspect varchar, valid_from date, valid_to date, line_no smallint default 0
);

create table if not exists store.taxa (
    taxon integer, parent integer, rank varchar, name varchar, valid_from date, valid_to date
);

create table if not exists store.merged_taxa (
    taxon integer, successor integer, valid_from date, valid_to date
);

-- A term and its descendants occur only in one of these clades, or else never in any of them.
create table if not exists store.taxon_constraints (
    term_no integer, is_only boolean, taxa integer[], valid_from date, valid_to date
);

create table if not exists store.secondary_accessions (
    secondary_key bigint, primary_key bigint, valid_from date, valid_to date
);

-- Two dictionaries, which only grow.

-- The rest of an annotation's identity. Few distinct values serve very many annotations.
create table if not exists store.supports (
    support_no integer, negated boolean, relation varchar, evidence varchar, reference varchar,
    with_from varchar, assigned_by varchar, interacting_taxon integer, extension varchar,
    isoform varchar,
    iea_source varchar  -- derived from the rule, and derived again whenever the rules change
);

-- The negative keys: objects whose name is not a UniProt accession.
create table if not exists store.objects (protein_key bigint, protein varchar);

-- One row per annotation release, dimension and value, counted during the load.
create table if not exists store.annotation_counts (
    release date, dimension varchar, value varchar, annotations bigint, line varchar
);
