-- Room for the three states that a diff compares: `before`, `after`, and between them `rewired`,
-- which has the earlier annotations under the later ontology.

-- Terms loaded for a group are explained like those of one more member, which has this key.
create temp macro _group_key(group_no) as -(1::bigint << 62) - group_no;

create temp table witnesses (state varchar, protein_key bigint, cited_no integer, term_no integer, is_iea boolean);
create temp table implied (state varchar, term_no integer, label_no integer);
create temp table successors (state varchar, cited_no integer, successor_no integer);
create temp table denied (state varchar, protein_key bigint, term_no integer);
create temp table unselected (state varchar, protein_key bigint, term_no integer, evidence varchar, iea_source varchar);
create temp table group_labels (state varchar, group_no integer, term_no integer, votes integer, voters integer);
create temp table speakers (state varchar, group_no integer, protein_key bigint);
