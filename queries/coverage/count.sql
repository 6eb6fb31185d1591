-- One row per place (a clade, a genome, or '' for everywhere): what one part of a release covers.
with seats as not materialized (
    select '' as place, group_no from _members_at(_pinned_day()) where getvariable('everywhere')
    union all
    select place, group_no from _members_at(_pinned_day()) join genome_places using (genome_no)
    where not getvariable('everywhere')
),
listed as not materialized (
    select '' as place, protein_key from _proteins_at(_pinned_day()) where getvariable('everywhere')
    union all
    select distinct place, protein_key from _facts_at(_pinned_day()) join taxon_places using (taxon)
    where getvariable('by_taxon') and getvariable('split') <> 'genome'
    union all
    select distinct place, protein_key
    from member_keys join genome_places using (genome_no) semi join _proteins_at(_pinned_day()) using (protein_key)
    where getvariable('split') = 'genome' and _today(days)
),
in_part as not materialized (from annotated_proteins where _counted(part, days)),
annotated as (
    select '' as place, protein_key from in_part where getvariable('everywhere')
    union all
    from listed semi join in_part using (protein_key) where not getvariable('everywhere')
),
-- Terms that were loaded for groups have no evidence to split by.
given as materialized (
    from _given_at(_pinned_day()) where not getvariable('by_evidence') and term_no in (from part_terms)
),
labelled as (select group_no from _elected_at(_pinned_day()) union select group_no from given),
-- By presence, since groups that were loaded as a matrix have no members.
placed_groups as not materialized (
    select '' as place, group_no from _groups_at(_pinned_day()) where getvariable('everywhere')
    union all
    select distinct place, group_no from _presence_at(_pinned_day()) join genome_places using (genome_no)
    where kinship = 1 and not getvariable('everywhere')
),
cited as (
    select place, term_no from cited_in_places where _counted(part, days)
    union
    select place, term_no from placed_groups join given using (group_no)
),
protein_counts as (
    select place, count(*) filter (protein_key > 0) as proteins, count(*) - proteins as others
    from listed group by place
),
annotated_counts as (
    select
        place, count(*) filter (protein_key > 0) as proteins_annotated,
        count(*) - proteins_annotated as others_annotated
    from annotated group by place
),
member_counts as (
    select place, count(*) as members_annotated
    from annotated_members join genome_places using (genome_no)
    where _counted(part, days)
    group by place
),
seat_counts as (select place, count(*) as members from seats group by place),
group_counts as (
    select place, count(labelled.group_no) as groups_annotated, count(*) as groups
    from placed_groups left join labelled using (group_no)
    group by place
),
term_counts as (
    select place, count(distinct label_no) as terms_annotated
    from _implied_at(_pinned_day())
    join cited using (term_no)
    group by place
)
select
    _pinned_day() as date,
    getvariable('part') || place as slice,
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
full join (select '' as place where getvariable('everywhere')) using (place)
left join annotated_counts using (place)
left join seat_counts using (place)
left join member_counts using (place)
left join term_counts using (place)
order by slice
