-- Shrink the pinned release to what coverage needs, without propagating its annotations.

-- A group has some term exactly when it has a top-level one, so only those are voted on. A set of
-- them is one number: a bit for each of 56 terms, and above those, which 56 they are.
create or replace temp table top_labels as
with implied as not materialized (from vault.main._implied_at(_pinned_day())),
tops as (
    select term_no as label_no, row_number() over (order by term_no) - 1 as position
    from implied group by term_no having count(*) = 1
)
select implied.term_no, label_no, aspect, position // 56 as word, 1::bigint << (position % 56) as bit
from implied
join tops using (label_no)
join _terms_at(_pinned_day()) label on label.term_no = label_no;

-- In one pass, one row per annotated protein, and one per cited term and site that may place it.
create or replace temp table shrunk as
select part, protein_key, (word << 56) | bit_or(bits) as top_set, term_no, site
from (
    select *, if(getvariable('split') = 'genome', protein_key, if(getvariable('by_taxon'), taxon, 0)) as site
    from positives
)
join (select term_no, word, bit_or(bit) as bits from top_labels group by term_no, word) using (term_no)
group by grouping sets ((part, protein_key, word), (part, term_no, site));

create or replace temp view annotated as select part, protein_key, top_set from shrunk where term_no is null;

create or replace temp view direct_terms as
with cited as not materialized (select part, term_no, site from shrunk where term_no is not null)
select part, '' as place, term_no from cited where getvariable('everywhere')
union all
select part, place, term_no from cited join taxon_places on taxon = site
where getvariable('by_taxon') and getvariable('split') <> 'genome'
union all
select part, place, term_no from cited join speakers on protein_key = site
where getvariable('split') = 'genome';

-- The vote now sees each protein's set as its one term, under a negative number that no term has.
-- A kind of evidence votes on its own, while an aspect shares its voters with the others.
create or replace temp macro _positive_at(as_of) as table
select protein_key, -top_set as term_no from annotated
where not getvariable('by_evidence') or part = getvariable('part');

create or replace temp table set_labels as
select term_no, label_no, aspect from top_labels
union all
select -top_set, label_no, aspect
from (select distinct top_set from annotated)
join (from top_labels where term_no = label_no) on top_set >> 56 = word
where top_set & bit <> 0;

create or replace temp macro _implied_at(as_of) as table
select term_no, label_no from set_labels
where getvariable('split') <> 'aspect' or aspect = getvariable('part');
