-- GO's taxon constraints. They state facts of biology, so the earliest stands in before its date.

create or replace macro _constraints_at(as_of) as table
select term_no, is_only, taxa
from store.taxon_constraints where _covers(valid_from, valid_to, _nearest_release('constraints', as_of));

-- One row per term and taxon of a genome that cannot have it. Where the taxonomy lacks the genome's
-- taxon, or a clade to which the term is restricted, nothing is ruled out.
create or replace macro _ruled_out(as_of) as table
with recursive current_ids as not materialized (
    select taxon, taxon as successor from _taxa_at(as_of) union all from _merged_taxa_at(as_of)
),
lineages(taxon, ancestor) as (
    select taxon, successor
    from current_ids semi join _genomes_at(as_of) using (taxon)
    where exists (from store.taxon_constraints)
    union
    select lineages.taxon, parent from lineages join _taxa_at(as_of) tree on tree.taxon = ancestor
),
clades as (
    select is_only, taxa, list(successor) as known, count(successor) = len(taxa) as are_all_known
    from (select distinct is_only, taxa, unnest(taxa) as taxon from _constraints_at(as_of))
    left join current_ids using (taxon)
    group by is_only, taxa
),
violations as (
    select is_only, taxa, taxon
    from clades, (select taxon, list(ancestor) as lineage from lineages group by taxon)
    where if(is_only, are_all_known and not list_has_any(lineage, known), list_has_any(lineage, known))
),
inherited as (
    select distinct below.term_no, is_only, taxa
    from _constraints_at(as_of)
    join _successors_at(as_of) using (term_no)
    join _ancestors_at(as_of) below on below.ancestor_no = successor_no
)
select distinct term_no, taxon from inherited join violations using (is_only, taxa);
