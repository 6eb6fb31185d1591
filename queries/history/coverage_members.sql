-- One row per member and protein that speaks for it. Here DuckDB's own order of joins is best.
reset disabled_optimizers;
create or replace temp table member_keys as from _member_proteins_at(_pinned_day());
