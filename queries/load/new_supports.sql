-- Number each staged support, adding to the dictionary those that it lacks.
create temp table numbered_supports as
select staged.staged_no, known.support_no
from staged_supports staged
join store.supports known
    on staged.negated = known.negated
    and staged.evidence = known.evidence
    and staged.relation is not distinct from known.relation
    and staged.reference is not distinct from known.reference
    and staged.with_from is not distinct from known.with_from
    and staged.assigned_by is not distinct from known.assigned_by
    and staged.interacting_taxon is not distinct from known.interacting_taxon
    and staged.extension is not distinct from known.extension
    and staged.isoform is not distinct from known.isoform;

create temp table new_supports as
select
    staged_no,
    (select count(*) from store.supports) - 1 + dense_rank() over (
        order by negated, evidence, reference, assigned_by, with_from, relation,
            interacting_taxon, extension, isoform
    ) as support_no,
    * exclude (staged_no)
from staged_supports
anti join numbered_supports using (staged_no);

insert into store.supports
select * exclude (staged_no)
from (select distinct on (support_no) * from new_supports)
left join _iea_sources('new_supports') using (support_no)
order by support_no;

insert into numbered_supports select staged_no, support_no from new_supports;
drop table new_supports;
drop table staged_supports;
