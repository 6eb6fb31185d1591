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
