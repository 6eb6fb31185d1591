-- One row per protein in a range that is new, gone, or has a row unlike its stored version.
-- Most are none of these, and one join spares them the general comparison.
create or replace temp table unsettled_proteins as
select distinct protein_key
from (select * exclude (protein) from staged_proteins) staged
full join (
    select protein_key, symbol, name, object_type
    from store.proteins
    where _covers(valid_from, valid_to, getvariable('release')) and {within}
) stored using (protein_key)
where staged.protein_key is null
    or stored.protein_key is null
    or staged.symbol <> coalesce(stored.symbol, '')
    or staged.name <> coalesce(stored.name, '')
    or staged.object_type <> coalesce(stored.object_type, '')
