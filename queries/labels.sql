-- The labels of a snapshot's groups at the pinned day, by their positions in the snapshot.

-- name: follow
-- One row per group of the snapshot in `asked_rows`, and the group that it is at the pinned day.
-- In a release other than its own, $origin, that is the one with which it shares most proteins.
create or replace temp table followed as
with links as (
    select group_no as from_group_no, group_no as to_group_no
    from _groups_at(_pinned_day())
    where _groups_release(_pinned_day()) = $origin
    union all
    select from_group_no, arg_max(to_group_no, (shared, -to_group_no))
    from _group_links($origin, _groups_release(_pinned_day()))
    where _groups_release(_pinned_day()) <> $origin and to_group_no is not null
    group by from_group_no
)
select position, to_group_no as group_no
from store.snapshot_groups
semi join asked_rows using (position)
join store.groups using (group_id)
join links on from_group_no = group_no
where snapshot = $snapshot and release = $origin;

-- One row per term and label of the snapshot that it implies.
create or replace temp table implied_labels as
select implied.term_no, position as label_no
from _implied_at(_pinned_day()) implied
join _successors_at(_pinned_day()) led on successor_no = label_no
join store.snapshot_terms on _term_no(term) = led.term_no
where snapshot = $snapshot

-- name: member_terms
-- What the members of the groups from $low to $high have, without the rows dated after $until.
create or replace temp table some_groups as from followed where position between $low and $high;

create or replace temp table member_terms as
with voting_proteins as materialized (from _member_proteins_at(_pinned_day()) semi join some_groups using (group_no)),
later as (
    select protein_key, term_no, support_no, stored_taxon as taxon
    from _annotations_at(_pinned_day())
    where $until::date is not null and date > $until::date
),
selected as materialized (
    from _selected_at(_pinned_day())
    semi join voting_proteins using (protein_key)
    anti join later using (protein_key, term_no, support_no, taxon)
),
positive as (from _positive_of('selected', _pinned_day()))
select distinct * from _member_terms_of('positive', 'voting_proteins', _pinned_day());

create or replace temp table some_voters as
with some_members as (from _members_at(_pinned_day()) semi join some_groups using (group_no))
from _voters_of('some_members', 'member_terms', _pinned_day())

-- name: labels
-- One row per group of `some_groups` and label.
with given_terms as (from _given_at(_pinned_day()) semi join some_groups using (group_no))
select distinct position, term_no as term, true as value
from _labels_of('member_terms', 'some_voters', 'given_terms', 'implied_labels')
join some_groups using (group_no)

-- name: shares
-- One row per group of `some_groups` and term that any member has: their share of the voters.
select position, term_no as term, (votes / voters)::float as value
from _votes_of('member_terms', 'implied_labels')
join (select group_no, count(*) as voters from some_voters group by group_no) using (group_no)
join some_groups using (group_no)

-- name: earlier_releases
-- One row per date before $day that has a release of labels, with a checksum of its files.
select release, sha256(string_agg(sha256, '' order by sha256))
from _label_releases()
join store.release_files using (source, release)
where release < $day
group by release
order by release
