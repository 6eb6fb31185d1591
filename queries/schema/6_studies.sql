-- Studies and their cells. The first column of each table is the key by which a result is stored.

-- A cell is one forest. Its key is a digest of all that the forest sees, so studies share cells.
create table if not exists store.cells (
    cell varchar, n_groups integer, n_terms integer, seconds double
);

create table if not exists store.cell_scores (
    cell varchar, term varchar, prevalence double, auprc double
);

create table if not exists store.studies (
    study varchar, kind varchar, snapshot varchar, content_hash varchar, trees integer,
    options json, simulated boolean, software varchar, created_at timestamp
);

-- Where a cell stands in a study's grid. cell is null if no term could be trained there.
create table if not exists store.study_points (
    study varchar, position integer, arm varchar, selection varchar, n_genomes integer,
    n_strains integer, fraction double, genome_year integer, annotation_year integer,
    repeat integer, genomes varchar[], cell varchar
);

create table if not exists store.study_term_sets (
    study varchar, position integer, term_set varchar, terms varchar[]
);

create table if not exists store.study_findings (
    study varchar, position integer, finding varchar, arm varchar, value double, sentence varchar,
    genomes varchar[]
);
