-- One row per annotation of a protein, with the releases that hold it.
select term, qualifier, evidence, reference, with_from, assigned_by, list(year order by year)
from ({releases})
where protein = $protein
group by all
