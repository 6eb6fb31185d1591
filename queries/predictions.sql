-- Listing a run's predictions.

-- name: provenance
-- One row: how a snapshot was made.
select spec, releases from store.snapshots where snapshot = $snapshot

-- name: terms
-- One row per term of a snapshot, in order.
select term, name from store.snapshot_terms where snapshot = $snapshot order by position

-- name: not_for_annotation
-- One row per term that the ontology of $day marks so.
select _go_id(term_no) from _terms_at($day::date) where contains(subsets, 'gocheck_do_not_annotate')

-- name: ruled_out
-- One row per set of the snapshot's terms that the taxon constraints deny to some of its genomes.
with by_taxon as (
    select taxon, list(position order by position) as terms
    from _ruled_out($day::date)
    join store.snapshot_terms on _term_no(term) = term_no
    where snapshot = $snapshot
    group by taxon
)
select coalesce(terms, []) as terms, list(position) as genomes
from store.snapshot_genomes
left join by_taxon using (taxon)
where snapshot = $snapshot
group by all

-- name: genomes
-- One row per genome of a snapshot, in order.
select genome, name from store.snapshot_genomes where snapshot = $snapshot order by position

-- name: groups_by_id
-- One row per group of a snapshot that has one of these ids.
select group_id, position
from store.snapshot_groups
where snapshot = $snapshot and group_id in (select unnest($ids::varchar[]))

-- name: rows
-- One row per group of a snapshot; only those without labels, or in one genome, if so asked.
select position
from store.snapshot_groups
where snapshot = $snapshot
    and (not $unlabelled or len(labels) = 0)
    and ($genome::integer is null or get_bit(profile::bit, $genome::integer) = 1)
order by position

-- name: known
-- One row per group from $first to $last and label.
select position, unnest(labels) as term
from store.snapshot_groups
where snapshot = $snapshot and position between $first and $last and position in (from asked_rows)

-- name: support
-- One row per such group and term that some of its members have, though the group has not.
select position, unnest(terms) as term, unnest(shares) as share
from store.run_support
where run = $run and position between $first and $last and position in (from asked_rows)

-- name: profiles
-- One row per such group.
select profile
from store.snapshot_groups
where snapshot = $snapshot and position between $first and $last and position in (from asked_rows)
order by position

-- name: start
create or replace temp table listed (
    position integer, term_position integer, score float, precision float, bits float, known boolean
)

-- name: add
insert into listed by name from cells

-- name: name_groups
create or replace temp table listed_groups as
select position, group_id, name
from store.snapshot_groups
where snapshot = $snapshot and position in (select position from listed)

-- name: listing
-- One row per prediction, by the information that it is expected to add. It is ranked among its
-- group's or, if terms were asked for, among its term's.
with ranked as (
    select *, row_number() over (
        partition by if($by_term, term_position, position)
        order by precision * bits desc, score desc, position, term_position
    ) as rank
    from listed
    qualify $top::integer is null or rank <= $top
)
select
    group_id, g.name as group_name, term, t.name, aspect, score, precision, bits, known, rank,
    t.n_groups as term_groups
from ranked
join listed_groups g using (position)
join store.snapshot_terms t on t.snapshot = $snapshot and t.position = term_position
order by precision * bits desc, score desc, ranked.position, term_position

-- name: term_score
-- At most one row: how well a run did on a term.
select n_groups, prevalence, auprc, auprc_low, auprc_high from term_scores where run = $run and term = $term
