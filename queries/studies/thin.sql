-- From here on, this session's labels come from the drawn rows that two variables let through.
-- NOT rows always stay: removing one would add labels.
create or replace temp macro _selected_at(as_of) as table
select protein_key, term_no, support_no, taxon, negated
from drawn_annotations
where negated
    or draw < getvariable('fraction') and n_annotations >= getvariable('least_annotations');

create or replace temp macro _given_at(as_of) as table
select group_no, term_no, term_no as cited_no
from drawn_given_terms
where draw < getvariable('fraction') and getvariable('least_annotations') = 0;
