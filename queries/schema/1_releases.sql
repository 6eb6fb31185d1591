-- What was loaded. Users read the views in `main`; the `store` schema is private.
create schema if not exists store;

-- One row.
create table if not exists store.warehouse (
    format integer not null,
    definitions varchar,  -- digest of the installed macros and views
    scope_taxon integer,
    scope_taxonomy date
);

-- One row per taxon, current or merged, of the taxonomy that the scope pinned.
create table if not exists store.scope (taxon integer, inside boolean);

-- One row per source and release date.
create table if not exists store.releases (
    source varchar,
    release date,
    rows_read bigint,
    rows_kept bigint,
    rows_duplicate bigint,
    rows_filtered bigint,
    rows_rejected bigint,
    origin varchar,  -- groups: the tool or database that made them
    profile varchar,  -- groups: the widest profile that the files allow
    fingerprint varchar,  -- equal for releases that repeat each other
    simulated boolean,
    software varchar,
    loaded_at timestamp
);

create table if not exists store.release_files (
    source varchar, release date, file varchar, bytes bigint, sha256 varchar
);

create table if not exists store.rejected_rows (
    source varchar, release date, file varchar, line bigint, reason varchar, text varchar
);

create table if not exists store.load_notices (
    source varchar, release date, kind varchar, message varchar
);
