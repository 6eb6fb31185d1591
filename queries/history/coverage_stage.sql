-- Gather what coverage needs of the pinned release, without propagating its annotations.

-- A group has some term exactly when it has a top-level one, so only those are voted on.
create or replace temp table top_labels as
with implied as not materialized (from vault.main._implied_at(_pinned_day()))
select term_no, label_no
from implied
semi join (select term_no as label_no from implied group by term_no having count(*) = 1) using (label_no);

create or replace temp table positives as
select
    protein_key, term_no,
    if(getvariable('by_evidence'), support_no, 0::tinyint) as support_no,
    if(getvariable('by_taxon'), taxon, 0::tinyint) as taxon
from vault.main._positive_at(_pinned_day());
