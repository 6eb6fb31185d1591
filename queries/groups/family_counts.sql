-- One row: the gene references in families that hold a member, and those in the other families.
select count(*) filter (is_related), count(*) filter (not is_related)
from (
    select root in (select root from group_roots) as is_related
    from staged_nodes
    semi join numbered_genes using (gene_id)
)
