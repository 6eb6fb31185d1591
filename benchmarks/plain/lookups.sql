-- What the peer gets for free: the ontology's closure, the groups, and the labelling rules as macros.
use ours;
create table plain.successors as
select term, successor from term_successors union all select term, term from terms where not obsolete;
create table plain.ancestors as
from (select term, ancestor from term_ancestors union all select term, term from terms where not obsolete)
where ancestor not in ('GO:0008150', 'GO:0003674', 'GO:0005575');
create table plain.members as select group_id, member, genome, protein from member_proteins;
create table plain.sizes as select group_id, count(*) as voters from group_members group by group_id;
use plain;

create macro selected(release) as table
select db, protein, successor as term, coalesce(qualifier like 'NOT%', false) as negated, evidence, reference
from query_table(release)
join successors using (term)
where evidence in ('EXP', 'IMP', 'IGI', 'IPI', 'IEP', 'IDA')
    or evidence = 'IEA' and regexp_matches(
        reference, 'GO_REF:00000(0[234579]|1[3467]|23|3[789]|4[023456])|GOA:(interpro|spec|spkw|spsl)'
    );

create macro positive(release) as table
with rows as not materialized (from selected(release))
from rows
anti join (
    select protein, ancestors.term from rows join ancestors on ancestor = rows.term where negated
) using (protein, term)
where not negated and term in (select term from ancestors);

create macro elected(release) as table
select group_id, ancestor as term, count(distinct member) as votes, voters
from positive(release)
join members using (protein)
join ancestors using (term)
join sizes using (group_id)
group by group_id, ancestor, voters
having 2 * votes >= voters;
