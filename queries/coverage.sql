-- Coverage, release by release. A release splits into parts (aspects or kinds of evidence), which
-- are counted one at a time, or into places (clades or genomes). '' stands for the whole.

-- name: ranks
-- One row per rank of the taxonomy.
select distinct rank from _taxa_at(_pinned_day()) where rank is not null order by rank

-- name: prepare
create or replace temp table support_kinds as
select
    support_no,
    _is_experimental(evidence) as is_experimental,
    case $split when 'iea_source' then iea_source when 'evidence_class' then _evidence_class(evidence) end as kind
from store.supports;

-- One row per taxon in use that lies in the chosen clade, with its ancestor at the chosen rank.
-- One taxonomy serves every release, so that a renamed clade stays one series.
create or replace temp table taxon_places as
with recursive tree as materialized (from _taxa_at(_pinned_day()) where $by_taxon),
used as (
    select value::integer as taxon from store.annotation_counts where dimension = 'taxon'
    union select taxon from store.genomes
    union select 0
),
lineages(taxon, ancestor) as (
    select taxon, coalesce(successor, taxon) from used left join _merged_taxa_at(_pinned_day()) using (taxon)
    union
    select lineages.taxon, parent from tree join lineages on tree.taxon = ancestor
)
select
    lineages.taxon,
    if($split = 'clade', coalesce(min(name) filter (rank in $ranks::varchar[]), '(unplaced)'), '') as place
from lineages
left join tree on tree.taxon = ancestor
group by lineages.taxon
having $clade::integer is null or bool_or(ancestor = $clade);

-- name: kinds
-- One row per kind of evidence that gives a protein a term.
select distinct kind from _positive_at(_pinned_day()) join support_kinds using (support_no)
where kind is not null
order by kind

-- name: count
-- One row per place: what one part of the pinned release covers.
-- A kind of evidence has voters of its own, while an aspect shares them with the others.
with positive as materialized (
    select protein_key, term_no, taxon, is_experimental
    from _positive_at(_pinned_day())
    join (from support_kinds where $kind::varchar is null or kind = $kind) using (support_no)
),
part_terms as materialized (
    select term_no from _terms_at(_pinned_day())
    where not obsolete and not _is_root(term_no) and ($aspect::varchar is null or aspect = $aspect)
),
in_part as not materialized (
    from positive where $aspect is null
    union all
    from positive semi join part_terms using (term_no) where $aspect is not null
),
implied as materialized (from _implied_at(_pinned_day()) semi join part_terms using (term_no)),
-- A group has some term exactly when it has a top-level one, so only those are voted on.
top_level as (
    from implied
    semi join (select term_no as label_no from implied group by term_no having count(*) = 1) using (label_no)
),
-- Terms that were loaded for groups have no evidence to split by.
given as materialized (from _given_at(_pinned_day()) semi join part_terms using (term_no) where $kind is null),
all_members as not materialized (from _members_at(_pinned_day())),
member_keys as materialized (from _member_proteins_at(_pinned_day())),
member_terms as materialized (from _member_terms_of('positive', 'member_keys', _pinned_day())),
all_voters as (from _voters_of('all_members', 'member_terms', _pinned_day())),
labelled as (select distinct group_no from _labels_of('member_terms', 'all_voters', 'given', 'top_level')),
annotated as materialized (
    select protein_key, bool_or(is_experimental) as is_experimental from in_part group by protein_key
),

genome_places as materialized (
    select genome_no, if($split = 'genome', genome, place) as place
    from _genomes_at(_pinned_day()) g
    join taxon_places p on p.taxon is not distinct from g.taxon
    union all
    select null, '' where $everywhere
),
listed as not materialized (select protein_key from _proteins_at(_pinned_day())),
placed_proteins as not materialized (
    select '' as place, protein_key from listed where $everywhere
    union all
    select distinct place, protein_key from _facts_at(_pinned_day()) join taxon_places using (taxon)
    where not $everywhere and $split <> 'genome'
    union all
    select distinct place, protein_key
    from listed join (from member_keys join genome_places using (genome_no)) using (protein_key)
    where $split = 'genome'
),
-- By presence, since groups that were loaded as a matrix have no members.
placed_groups as materialized (
    select '' as place, group_no from _groups_at(_pinned_day()) where $everywhere
    union all
    select distinct place, group_no from _presence_at(_pinned_day()) join genome_places using (genome_no)
    where kinship = 1 and not $everywhere
),
placed_terms as (
    select distinct '' as place, term_no from in_part where $everywhere
    union all
    select distinct place, term_no from in_part join taxon_places using (taxon)
    where not $everywhere and $split <> 'genome'
    union all
    select distinct place, term_no from in_part join placed_proteins using (protein_key) where $split = 'genome'
    union all
    select distinct place, term_no from placed_groups join given using (group_no)
),

protein_counts as (
    select
        place,
        count(annotated.protein_key) filter (p.protein_key > 0) as proteins_annotated,
        count(*) filter (p.protein_key > 0) as proteins,
        count(annotated.protein_key) - proteins_annotated as others_annotated,
        count(*) - proteins as others,
        count(*) filter (is_experimental and p.protein_key > 0) as proteins_experimental
    from placed_proteins p left join annotated using (protein_key)
    group by place
),
annotated_members as (
    select place, count(*) as members_annotated
    from (select distinct group_no, member_no, genome_no from member_keys semi join annotated using (protein_key)) m
    join genome_places g on g.genome_no is not distinct from m.genome_no
    group by place
),
member_counts as (
    select place, count(*) as members
    from all_members m join genome_places g on g.genome_no is not distinct from m.genome_no
    group by place
),
group_counts as (
    select place, count(labelled.group_no) as groups_annotated, count(*) as groups
    from placed_groups left join labelled using (group_no)
    group by place
),
term_counts as (
    select place, count(distinct label_no) as terms_annotated
    from implied join placed_terms using (term_no)
    group by place
)
select
    _pinned_day()::date as date,
    concat($aspect, $kind, place, if($split = 'line', (getvariable('lines')::varchar[])[1], null)) as slice,
    coalesce(proteins_experimental, 0) as proteins_experimental,
    coalesce(proteins_annotated, 0) as proteins_annotated,
    coalesce(proteins, 0) as proteins,
    coalesce(others_annotated, 0) as others_annotated,
    coalesce(others, 0) as others,
    coalesce(members_annotated, 0) as members_annotated,
    coalesce(members, 0) as members,
    coalesce(groups_annotated, 0) as groups_annotated,
    coalesce(groups, 0) as groups,
    coalesce(terms_annotated, 0) as terms_annotated,
    (select count(*) from part_terms) as terms
from protein_counts
full join group_counts using (place)
full join (select '' as place where $everywhere) using (place)
left join member_counts using (place)
left join annotated_members using (place)
left join term_counts using (place)
order by slice
