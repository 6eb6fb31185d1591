-- Give a negative key to each staged name that has none.
insert into store.objects
select (select coalesce(min(protein_key), 0) from store.objects) - row_number() over (order by protein), protein
from (select distinct protein from staged_objects) anti join store.objects using (protein)
