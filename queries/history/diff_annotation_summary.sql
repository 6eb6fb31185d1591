-- One row per kind of change, set of edited fields and evidence class.
select change, fields, _evidence_class(evidence) as evidence_class, count(*) as annotations
from annotation_changes
group by change, fields, evidence_class
order by annotations desc, change, fields, evidence_class
