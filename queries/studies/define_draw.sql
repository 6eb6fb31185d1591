-- A number in [0, 1) for a text. Unlike DuckDB's own hash, MD5 is the same in every version.
create or replace temp macro _draw(text) as ('0x' || left(md5(text), 13))::bigint / pow(2, 52)
