-- Room for what an annotation load gathers before it merges.
create temp table staged_supports as
select 0 as staged_no, * exclude (support_no, iea_source) from store.supports limit 0;

create temp table taxon_uses (taxon integer, annotations bigint);

create temp macro _cell(text) as nullif(trim(text, ' "'), '');
