-- One row: a release's annotated and listed proteins, and its annotated members, groups and terms.
with labelled as materialized (select db, protein, term from positive($release))
select
    (select count(distinct protein) from labelled where db = 'UniProtKB'),
    (select count(distinct protein) from query_table($release) where db = 'UniProtKB'),
    (select count(distinct member) from members semi join labelled using (protein)),
    (select count(distinct group_id) from elected($release)),
    (select count(distinct ancestor) from ancestors semi join labelled using (term))
