-- Coverage, release by release.

-- name: count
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

-- name: define
-- Releases share most of their rows, so coverage reads each row once for a batch of up to 16 release
-- days. `days` is the set of those on which a row holds, with a bit for each. An era is the set of
-- days that share a release of the ontology, or of groups.
create temp macro _era() as getvariable('era')::usmallint;
create temp macro _bit() as (1 << getvariable('day_no'))::usmallint;
create temp macro _today(days) as days & _bit() > 0;
create temp macro _first_bit_of_each_seat() as (~0::uhugeint) // 65535::uhugeint;

-- A release splits into parts (aspects or kinds of evidence) or into places (clades or genomes).
-- '' stands for the whole.
create temp view support_parts as
select
    support_no, negated, evidence, iea_source,
    case getvariable('split')
        when 'iea_source' then iea_source when 'evidence_class' then _evidence_class(evidence)
    end as part
from store.supports;

create temp type part_name as enum (
    select unnest(['', 'C', 'F', 'P']) union select part from support_parts where part is not null
);

create temp macro _part(part) as if(getvariable('by_part'), part, '')::part_name;

create temp macro _counted(part, days) as part = getvariable('part')::part_name and _today(days);

-- One row per term that can be a label in the part that is being counted.
create temp view part_terms as
select term_no from _terms_at(_pinned_day())
where not obsolete and not _is_root(term_no)
    and (getvariable('split') <> 'aspect' or aspect = getvariable('part'));

-- One row per genome that is counted.
create temp view genome_places as
select genome_no, if(getvariable('split') = 'genome', genome, coalesce(place, '')) as place
from _genomes_at(_pinned_day()) g
left join taxon_places p on p.taxon is not distinct from g.taxon
where not getvariable('by_taxon') or p.place is not null;

-- name: eras
-- One row per release of the ontology or of groups: the places in `batch` of the days that it serves.
select list(place - 1 order by place) as day_nos
from unnest(getvariable('batch')::date[]) with ordinality batch(day, place)
group by if($source = 'go', _go_release(day), _groups_release(day))
order by day_nos

-- name: exceptions
-- Ask the rules about the pinned day's NOT rows and replaced accessions, which are few.
insert into denials select protein_key, term_no, _bit() from _denied_at(_pinned_day());
insert into substitutes select *, _bit() from _substitutes_at(_pinned_day());

-- name: groups
-- Join the positives to the pinned release of groups, which is in force on the days in `era`.
create or replace temp view member_keys as
select *, _era() as days from _member_accessions_at(_pinned_day())
union all
select * exclude (days), bit_or(days) from substitutes where days & _era() > 0 group by all;

create or replace temp view era_rows as from positives where days & _era() > 0;

create or replace temp table annotated_members as
select _part(part) as part, group_no, seat, genome_no, bit_or(p.days & m.days) as days
from annotated_proteins p
join member_keys m using (protein_key)
group by all;

create or replace temp table cited_in_places as
select _part(part) as part, place, term_no, bit_or(days) as days
from (
    select part, '' as place, term_no, days from era_rows where getvariable('everywhere')
    union all
    select part, place, term_no, days from era_rows join taxon_places using (taxon)
    where getvariable('by_taxon') and getvariable('split') <> 'genome'
    union all
    select part, place, term_no, r.days & m.days
    from era_rows r join (from member_keys join genome_places using (genome_no)) m using (protein_key)
    where getvariable('split') = 'genome'
)
group by all;

-- A bench of 128 bits seats 8 voters, each with its set of days.
create or replace temp table benches as
with direct as (
    select
        _part(part) as part, group_no, seat // 8 as bench, term_no,
        bit_or((r.days & m.days)::uhugeint << (seat % 8 * 16)::uhugeint) as seats
    from era_rows r
    join (from member_keys semi join _electorate_at(_pinned_day()) using (genome_no)) m using (protein_key)
    group by all
),
labels as (
    select term_no, label_no, bit_or(days) * _first_bit_of_each_seat() as allowed from top_labels group by all
)
select _part(part) as part, group_no, bench, label_no, bit_or(seats & allowed) as seats
from direct
join labels using (term_no)
group by all;

-- The rules decide each day's vote from these two.
create or replace temp macro _votes_at(as_of) as table
select group_no, label_no as term_no, sum(votes)::integer as votes
from (
    select *, bit_count(((seats >> getvariable('day_no')::uhugeint) & _first_bit_of_each_seat())::hugeint) as votes
    from benches
    where part = getvariable('part')::part_name
)
where votes > 0
group by group_no, label_no;

-- A kind of evidence has voters of its own, while an aspect shares them with the others.
create or replace temp macro _annotated_voters_at(as_of) as table
select distinct group_no, seat
from annotated_members
semi join _electorate_at(as_of) using (genome_no)
where _today(days) and (part = getvariable('part')::part_name or not getvariable('by_evidence'));

-- name: no_places
-- Stands in for places.sql where no clade is asked for.
create temp table taxon_places (taxon integer, place varchar)

-- name: ontology
-- Ask the rules about the pinned ontology, which is in force on the days in `era`.
insert into leads
select cited.term_no, successor_no, aspect, _era()
from _successors_at(_pinned_day()) cited
join _terms_at(_pinned_day()) live on live.term_no = successor_no
where not _is_root(successor_no);

-- A group has some term exactly when it has a top-level one, so only those are voted on.
insert into top_labels
select term_no, label_no, _era()
from _implied_at(_pinned_day())
semi join (
    select term_no as label_no from _implied_at(_pinned_day()) group by term_no having count(*) = 1
) using (label_no);

-- name: parts
-- One row per part that is counted on its own on the pinned day.
select distinct part::varchar as part from annotated_proteins
where getvariable('by_evidence') and part is not null and _today(days)
union all
select unnest(['C', 'F', 'P']) where getvariable('split') = 'aspect'
union all
select '' where not getvariable('by_part')
order by part

-- name: places
-- One row per taxon in use that lies in the chosen clade, with its ancestor at the chosen rank.
-- One taxonomy serves every release, so that a renamed clade stays one series.
create temp table taxon_places as
with recursive tree as materialized (from _taxa_at(getvariable('taxonomy_day'))),
used as (
    select value::integer as taxon from store.annotation_counts where dimension = 'taxon'
    union select taxon from store.genomes
    union select 0
),
lineages(taxon, ancestor) as (
    select taxon, coalesce(successor, taxon)
    from used left join _merged_taxa_at(getvariable('taxonomy_day')) using (taxon)
    union
    select lineages.taxon, parent from tree join lineages on tree.taxon = ancestor
)
select
    lineages.taxon,
    if(
        getvariable('split') = 'clade',
        coalesce(min(name) filter (rank in getvariable('ranks')::varchar[]), '(unplaced)'),
        ''
    ) as place
from lineages
left join tree on tree.taxon = ancestor
group by lineages.taxon
having getvariable('clade') is null or bool_or(ancestor = getvariable('clade'))

-- name: proteins
-- One row per annotation and live term, with the days on which it is a positive.
create or replace temp table positives as
select
    _part(if(getvariable('by_evidence'), selected.part, aspect)) as part,
    selected.protein_key, led.term_no, if(getvariable('by_taxon'), taxon, 0::tinyint) as taxon,
    selected.days & led.days & ~coalesce(denied.days, 0) as days
from selected
join (select cited_no, term_no, aspect, bit_or(days) as days from leads group by all) led
    on cited_no = selected.term_no
left join (select protein_key, term_no, bit_or(days) as days from denials group by all) denied
    on denied.protein_key = selected.protein_key and denied.term_no = led.term_no
where not negated;

create or replace temp table annotated_proteins as
select _part(part) as part, protein_key, bit_or(days) as days from positives group by all;

-- name: select
-- Step 1 of labelling, for all the days in `batch`.
create or replace temp table spans as
with dates as (select release from store.releases where source = 'goa')
select opening.release as since, closing.release as until, bit_or(1 << (place - 1))::usmallint as days
from dates opening, (from dates union all select null) closing,
    unnest(getvariable('batch')::date[]) with ordinality batch(day, place)
where _covers(opening.release, closing.release, day)
group by since, until;

-- One row per selected annotation and interval. With an evidence condition, a batch is one day.
create or replace temp view selected as
select protein_key, term_no, support_no, taxon, negated, part, days
from store.annotations
join support_parts using (support_no)
join spans on since = valid_from and until is not distinct from valid_to
where getvariable('evidence') is not null
    and _in_evidence_set(evidence, iea_source)
    -- This repeats the join, in a form by which DuckDB can skip the rows of other times.
    and valid_from <= getvariable('batch')[-1] and (valid_to is null or valid_to > getvariable('batch')[1])
union all
select protein_key, term_no, support_no, taxon, support_parts.negated, part, 1::usmallint
from _evidence_at(_pinned_day())
join support_parts using (support_no)
where getvariable('evidence') is null;

-- The rules need these alone to tell what is denied.
create or replace temp table negations as from selected where negated;
create or replace temp macro _selected_at(as_of) as table from negations where _today(days);

create or replace temp table leads (cited_no integer, term_no integer, aspect part_name, days usmallint);
create or replace temp table denials (protein_key bigint, term_no integer, days usmallint);
create or replace temp table top_labels (term_no integer, label_no integer, days usmallint);
create or replace temp table substitutes (
    group_no integer, seat integer, genome_no integer, protein_key bigint, days usmallint
);
