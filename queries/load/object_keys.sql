-- One row per staged name, in their order.
select protein_key from staged_objects join store.objects using (protein) order by position
