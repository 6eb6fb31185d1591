-- One row per annotation added, withdrawn or edited.
select _protein_name(protein_key) as protein, _go_id(term_no) as term, * exclude (protein_key, term_no)
from annotation_changes
order by all
