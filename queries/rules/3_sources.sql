-- Each stored table as of a day.

create or replace macro _terms_at(as_of) as table
select term_no, name, aspect, obsolete, subsets
from store.terms where _covers(valid_from, valid_to, _go_release(as_of));

create or replace macro _parents_at(as_of) as table
select term_no, parent_no, relation
from store.term_parents where _covers(valid_from, valid_to, _go_release(as_of));

create or replace macro _ancestors_at(as_of) as table
select term_no, ancestor_no
from store.term_ancestors where _covers(valid_from, valid_to, _go_release(as_of));

create or replace macro _successors_at(as_of) as table
select term_no, successor_no
from store.term_successors where _covers(valid_from, valid_to, _go_release(as_of));

create or replace macro _facts_at(as_of) as table
select protein_key, term_no, support_no, taxon, valid_from
from store.annotations where _covers(valid_from, valid_to, as_of);

create or replace macro _proteins_at(as_of) as table
select protein_key, protein, symbol, name, object_type
from store.proteins where _covers(valid_from, valid_to, as_of);

create or replace macro _secondary_accessions_at(as_of) as table
select secondary_key, primary_key
from store.secondary_accessions where _covers(valid_from, valid_to, as_of);

create or replace macro _taxa_at(as_of) as table
select taxon, parent, rank, name
from store.taxa where _covers(valid_from, valid_to, _taxonomy_release(as_of));

create or replace macro _merged_taxa_at(as_of) as table
select taxon, successor
from store.merged_taxa where _covers(valid_from, valid_to, _taxonomy_release(as_of));

create or replace macro _groups_at(as_of) as table
select group_no, group_id, family from store.groups where release = _groups_release(as_of);

create or replace macro _genomes_at(as_of) as table
select genome_no, genome, taxon, name, first_released, tree_tip
from store.genomes where release = _groups_release(as_of);

create or replace macro _members_at(as_of) as table
select group_no, seat, genome_no, member
from store.members where release = _groups_release(as_of);

create or replace macro _member_accessions_at(as_of) as table
select group_no, seat, genome_no, protein_key
from store.member_accessions where release = _groups_release(as_of);

create or replace macro _presence_at(as_of) as table
select group_no, genome_no, kinship
from store.presence
where release = _groups_release(as_of)
    and kinship <= case getvariable('profile') when 'members' then 1 when 'orthologs' then 2 else 3 end;

-- One row per annotation, with both its numbers and its text.
create or replace macro _annotations_at(as_of) as table
select
    protein_key, term_no, support_no, protein, term, aspect, negated, relation, evidence,
    _evidence_class(evidence) as evidence_class, iea_source, reference, with_from, assigned_by,
    nullif(taxon, 0) as taxon, taxon as stored_taxon, interacting_taxon, extension, isoform, date,
    valid_from
from _facts_at(as_of)
join store.supports using (support_no)
join (select protein_key, protein from _proteins_at(as_of)) using (protein_key)
join (
    select term_no, term, aspect from store.cited_terms where _covers(valid_from, valid_to, as_of)
) using (term_no)
left join (
    select protein_key, term_no, support_no, taxon, max(date) as date
    from store.annotation_dates
    where _covers(valid_from, valid_to, as_of)
    group by protein_key, term_no, support_no, taxon
) using (protein_key, term_no, support_no, taxon);

-- One row per taxon in a clade, ids that were merged into it included.
create or replace macro clade_at(root, as_of) as table
with recursive tree as materialized (select taxon, parent from _taxa_at(as_of)),
merged as materialized (from _merged_taxa_at(as_of)),
clade(taxon) as (
    select coalesce(
        (select min(successor) from merged where merged.taxon = root),
        (select min(taxon) from tree where tree.taxon = root),
        if(root is null, null, error('no loaded taxonomy has the taxon ' || root))
    )::integer
    union
    select tree.taxon from tree join clade on tree.parent = clade.taxon
)
select taxon from clade
union
select merged.taxon from merged join clade on merged.successor = clade.taxon;

create or replace macro clade(root) as table select taxon from clade_at(root, _pinned_day());
