-- What was loaded. Users read the views in `main`; the `store` schema is private.
create schema if not exists store;

-- One row.
create table if not exists store.warehouse (
    format integer not null,
    definitions varchar  -- digest of the installed macros and views
);

-- One row per line of annotations. The versioned tables hold its number, and the others its name.
create table if not exists store.lines (
    line varchar, line_no smallint,
    scope_taxon integer, scope_taxonomy date  -- its scope, and the taxonomy release that this pins
);

-- One row per line with a scope and taxon, current or merged, of the taxonomy that it pins.
create table if not exists store.scope (taxon integer, inside boolean, line varchar);

-- One row per source, line and release date. Only annotations and group terms have lines.
create table if not exists store.releases (
    source varchar,
    release date,
    rows_read bigint,
    rows_kept bigint,
    rows_duplicate bigint,
    rows_filtered bigint,
    rows_rejected bigint,
    origin varchar,  -- the tool or database that made groups, or the tool that made annotations
    profile varchar,  -- groups: the widest profile that the files allow
    fingerprint varchar,  -- equal for releases that repeat each other
    simulated boolean,
    software varchar,
    loaded_at timestamp,
    line varchar
);

create table if not exists store.release_files (
    source varchar, release date, file varchar, bytes bigint, sha256 varchar, line varchar
);

create table if not exists store.rejected_rows (
    source varchar, release date, file varchar, line bigint, reason varchar, text varchar,
    release_line varchar  -- here, `line` is the row's place in its file
);

create table if not exists store.load_notices (
    source varchar, release date, kind varchar, message varchar, line varchar
);
