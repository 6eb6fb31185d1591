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

-- One row per annotation and line that holds it.
create or replace macro _line_facts_at(as_of) as table
select protein_key, term_no, support_no, taxon, valid_from, line_no
from store.annotations where _in_force(line_no, valid_from, valid_to, as_of);

-- The next three give a thing once, however many lines hold it. They look for repeats from the
-- second line on, so with one line DuckDB's statistics prove the search empty, and it is skipped.

-- Only taxa that two lines have can repeat. Rows without a taxon are not counted by line.
create or replace macro _facts_at(as_of) as table
select protein_key, term_no, support_no, taxon, valid_from
from _line_facts_at(as_of) fact
anti join (
    from _line_facts_at(as_of)
    where line_no > 0 and taxon in (
        select value::integer from store.annotation_counts where dimension = 'taxon'
        group by value having min(line) < max(line)
        union all
        select 0
    )
) other
    on other.protein_key = fact.protein_key and other.term_no = fact.term_no
    and other.support_no = fact.support_no and other.taxon = fact.taxon
    and other.line_no > fact.line_no;

create or replace macro _proteins_at(as_of) as table
with held as not materialized (from store.proteins where _in_force(line_no, valid_from, valid_to, as_of))
select protein_key, protein, symbol, name, object_type
from held anti join (from held where line_no > 0) using (protein_key)
union all
select protein_key, min(protein), min(symbol), min(name), min(object_type)
from held semi join (from held where line_no > 0) using (protein_key)
group by protein_key;

create or replace macro _isoforms_at(as_of) as table
select distinct isoform_key, entry_key
from store.isoforms where _in_force(line_no, valid_from, valid_to, as_of);

-- One row per group and term as loaded, and line that gives it.
create or replace macro _given_terms_at(as_of) as table
select group_id, term_no, line from store.given_terms semi join _group_terms_releases(as_of) using (line, release);

-- One row per taxon that is outside the scope of every line of annotations in force.
create or replace macro _outside_scope_at(as_of) as table
with in_force as (from _line_releases_at(as_of) where source = _annotations())
select taxon
from store.scope
semi join in_force using (line)
where not inside
group by taxon
having count(*) = (select count(*) from in_force);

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
select group_no, member_no, genome_no, member
from store.members where release = _groups_release(as_of);

create or replace macro _member_accessions_at(as_of) as table
select group_no, member_no, genome_no, protein_key
from (from store.member_accessions union all from store.member_tool_proteins)
where release = _groups_release(as_of);

-- One row per release that `load annotations` loaded.
create or replace macro _tool_releases() as table
select line, line_no, release from store.releases join store.lines using (line)
where source = _annotations() and origin is not null;

-- One row per line and protein of such a release, other than UniProt's. Its name is prefix:id.
create or replace macro _tool_proteins() as table
select distinct
    line_no, protein_key, split_part(protein, ':', 1) as prefix, protein[instr(protein, ':') + 1:] as id
from store.proteins p
semi join _tool_releases() r on r.line_no = p.line_no and _covers(valid_from, valid_to, release)
where protein_key < 0;

-- One row per protein and other name that it has had in any release.
create or replace macro _protein_synonyms() as table
select protein_key, synonym from store.synonyms union select protein_key, id from _tool_proteins();

create or replace macro _presence_at(as_of) as table
select group_no, genome_no, kinship
from store.presence
where release = _groups_release(as_of)
    and kinship <= case getvariable('profile') when 'members' then 1 when 'orthologs' then 2 else 3 end;

-- One row per annotation and line, with both its numbers and its text.
create or replace macro _annotations_at(as_of) as table
select
    protein_key, term_no, support_no, protein, term, aspect, negated, relation, evidence,
    _evidence_class(evidence) as evidence_class, iea_source, reference, with_from, assigned_by,
    nullif(taxon, 0) as taxon, taxon as stored_taxon, interacting_taxon, extension, isoform, date,
    valid_from, line_no, line
from _line_facts_at(as_of)
join store.supports using (support_no)
join (
    select line_no, protein_key, protein from store.proteins where _in_force(line_no, valid_from, valid_to, as_of)
) using (line_no, protein_key)
join (
    select line_no, term_no, term, coalesce(cited.aspect, defined.aspect) as aspect, line
    from store.cited_terms cited
    join store.lines using (line_no)
    left join _terms_at(as_of) defined using (term_no)
    where _in_force(line_no, valid_from, valid_to, as_of)
) using (line_no, term_no)
left join (
    select line_no, protein_key, term_no, support_no, taxon, max(date) as date
    from store.annotation_dates
    where _in_force(line_no, valid_from, valid_to, as_of)
    group by line_no, protein_key, term_no, support_no, taxon
) using (line_no, protein_key, term_no, support_no, taxon);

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
