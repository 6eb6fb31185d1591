-- Give each staged member that has no genome the genome of the one gene with its name.
update staged_members
set genome = declared.genome
from (
    select protein, min(genome) as genome from genes group by protein having count(distinct genome) = 1
) declared
where staged_members.genome is null and staged_members.member = declared.protein
