-- One row per protein with this id.
select distinct protein_key, protein from store.proteins where protein = $id
