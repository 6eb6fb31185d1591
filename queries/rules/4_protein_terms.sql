-- Labelling, steps 1 to 4: from annotations to the terms of proteins.
-- A macro NAME_of takes tables by name, so that a question can apply a rule to a few rows.
-- NAME_at applies it to all.

-- Step 1. One row per annotation in the evidence set.
create or replace macro _evidence_of(fact_rows) as table
select protein_key, term_no, support_no, taxon, negated
from query_table(fact_rows)
join store.supports using (support_no)
where _in_evidence_set(evidence, iea_source, reference);

-- A session shadows this macro for an evidence set given as a SQL condition.
create or replace macro _evidence_at(as_of) as table
with facts as not materialized (from _facts_at(as_of))
from _evidence_of('facts');

-- Where a study thins the annotations, by shadowing this macro in its own session.
create or replace macro _selected_at(as_of) as table
select protein_key, term_no, support_no, taxon, negated from _evidence_at(as_of);

-- Step 2. One row per selected annotation whose id leads to a live term.
create or replace macro _resolved_of(selected_rows, as_of) as table
select protein_key, successor_no as term_no, term_no as cited_no, support_no, taxon, negated
from query_table(selected_rows)
join _successors_at(as_of) using (term_no);

-- Step 3. One row per NOT annotation and term that it denies: its own, and the descendants.
create or replace macro _denied_of(selected_rows, as_of) as table
select denial.protein_key, below.term_no, denial.cited_no, denial.support_no
from _resolved_of(selected_rows, as_of) denial
join _ancestors_at(as_of) below on below.ancestor_no = denial.term_no
where denial.negated;

create or replace macro _denied_at(as_of) as table
with selected as not materialized (from _selected_at(as_of))
from _denied_of('selected', as_of);

create or replace macro _is_root(term_no) as term_no in (8150, 3674, 5575);

-- One row per annotation that gives its protein a label.
create or replace macro _positive_of(selected_rows, as_of) as table
select protein_key, term_no, cited_no, support_no, taxon
from _resolved_of(selected_rows, as_of)
anti join _denied_of(selected_rows, as_of) using (protein_key, term_no)
where not negated and not _is_root(term_no);

create or replace macro _positive_at(as_of) as table
with selected as not materialized (from _selected_at(as_of))
from _positive_of('selected', as_of);

-- Step 4. One row per term and label that it implies, itself included.
create or replace macro _implied_at(as_of) as table
select term_no, ancestor_no as label_no from _ancestors_at(as_of) where not _is_root(ancestor_no);
