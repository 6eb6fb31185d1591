-- One row per paper, by the proteins that it annotates experimentally.
-- A few high-throughput papers can dominate what a model learns.
-- $top = 20: keep this many
select paper, count(distinct protein) as proteins, count(distinct term) as terms, count(*) as annotations
from (
    select protein, term, unnest(string_split(reference, '|')) as paper
    from (select distinct * exclude (line, date) from annotations)
    where evidence_class = 'experimental'
)
where paper like 'PMID:%'
group by paper
order by proteins desc, paper
limit $top::integer
