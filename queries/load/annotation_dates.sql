-- One row per curated annotation that has a valid GAF date: the latest of its rows' dates.
select protein_key, term_no, support_no, taxon, max(try(make_date(date // 10000, date // 100 % 100, date % 100))) as date
from staged_dates
group by protein_key, term_no, support_no, taxon
