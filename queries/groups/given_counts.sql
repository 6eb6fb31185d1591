-- One row: how many staged rows of group terms are distinct, and how many repeat another.
select count(*), coalesce(sum(copies - 1), 0)
from (select count(*) as copies from staged_terms group by group_id, terms)
