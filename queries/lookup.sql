-- Finding the term, group or protein that a user names.

-- name: term
-- One row per term that has, or once had, this id or name, with the live term that it leads to now.
with found as (
    select term_no from store.terms where term_no = _term_no($text)
    union select term_no from store.terms where _term_no($text) is null and lower(name) = lower(trim($text))
    union select term_no from store.term_successors where term_no = _term_no($text)
    union select term_no from store.cited_terms where term_no = _term_no($text)
)
select
    term_no, successor_no, _is_root(successor_no) as is_root,
    term_no in (select term_no from store.terms semi join found using (term_no) where not obsolete) as was_live
from found
left join _successors_at(_pinned_day()) using (term_no)
-- An obsolete term may have left its name to a live one.
qualify successor_no is not null or count(successor_no) over () = 0
order by term_no

-- name: terms_with_words
-- One row per live term in use whose name has all the $words: in use by the proteins of $keys, if
-- they have one such. Names that end in the words come first, since they name the thing itself.
with fitting as materialized (
    select term_no as label_no, name, ends_with(' ' || lower(name), ' ' || array_to_string($words, ' ')) as is_head
    from _terms_at(_pinned_day())
    where not obsolete and contains(lower(name), $words[1])
        and list_has_all(regexp_split_to_array(lower(name), '[^\pL\d]+'), $words)
),
cited as (
    select term_no, true as is_own from _facts_at(_pinned_day()) where protein_key in $keys::bigint[]
    union all
    select term_no, true from _given_at(_pinned_day()) where group_no = $group_no
    union all
    select term_no, false from store.cited_terms
    union all
    select distinct term_no, false from store.given_terms
)
select label_no, name
from cited
join _successors_at(_pinned_day()) led using (term_no)
join (from _implied_at(_pinned_day()) join fitting using (label_no)) implied on implied.term_no = successor_no
group by label_no, name, is_head
qualify rank() over (order by is_head desc, bool_or(is_own) desc) = 1
order by length(name), name

-- name: similar_terms
-- The few term names closest to a misspelt one.
select name from terms where name is not null
order by jaro_winkler_similarity(lower(name), lower($text)) desc, name
limit 5

-- name: proteins_by_id
-- One row per text and protein that has it as its id, or had it as a secondary accession.
with asked as materialized (
    select text, _protein_key(id) as protein_key
    from (select unnest($texts) as text),
        unnest([text, upper(regexp_replace(text, '^UniProt(KB)?:', '', 'i'))]) spellings(id)
),
candidates as (
    select text, protein_key, 1 as closeness from asked
    union all
    select text, primary_key, 2 from asked join _primary_accessions_at('9999-12-31') using (protein_key)
)
select distinct text, protein_key
from candidates
semi join store.proteins using (protein_key)
qualify closeness = min(closeness) over (partition by text)

-- name: proteins_by_name
-- One row per text and protein that has it as its symbol, or as its id without the database. The
-- user's letter case wins, then the proteins of the pinned day.
with asked as (select unnest($texts) as text),
names as (
    select protein_key, line_no, valid_from, valid_to, symbol as name from store.proteins
    union all
    select protein_key, line_no, valid_from, valid_to, unnest([protein, substr(protein, instr(protein, ':') + 1)])
    from store.proteins where protein_key < 0
)
select distinct text, protein_key
from names
join asked on lower(name) = lower(text)
where _in_force(line_no, date '0001-01-01', null, _pinned_day())
qualify rank() over (
    partition by text order by name <> text, not _in_force(line_no, valid_from, valid_to, _pinned_day())
) = 1

-- name: proteins_by_synonym
-- One row per text and protein of the pinned day that has it as a synonym.
select distinct text, protein_key
from _protein_synonyms()
join (select unnest($texts) as text) on lower(synonym) = lower(text)
semi join _proteins_at(_pinned_day()) using (protein_key)

-- name: protein_organisms
-- One row per protein of $keys: its id, and its organism in words.
with own as (
    select protein_key, arg_max((taxon, line_no), valid_from) as latest
    from store.annotations where protein_key in $keys::bigint[]
    group by protein_key
)
select protein_key, _protein_name(protein_key) as protein, coalesce(
    (select min(name) from _taxa_at(_pinned_day()) where taxon = latest[1]),
    (select min(name) from store.genomes where taxon = latest[1]),
    concat_ws(', ', (select line from store.lines where line_no = latest[2]), 'taxon ' || nullif(latest[1], 0))
) as organism
from own
order by protein

-- name: groups_release
-- One row: the release of groups in force, or null.
select _groups_release(_pinned_day())

-- name: groups_by_id
-- One row per text and group that has it as its id.
select group_id, group_no from _groups_at(_pinned_day()) where group_id in (select unnest($texts))

-- name: groups_by_spelling
-- The same in any letter case, and with or without leading zeros: COG1 is COG0001.
select text, group_no
from _groups_at(_pinned_day())
join (select unnest($texts) as text) on _without_zeros(text) = _without_zeros(group_id)

-- name: groups_by_member
-- One row per text and group that has a member with this id.
select distinct member, group_no from _members_at(_pinned_day()) where member in (select unnest($texts))

-- name: groups_by_accession
-- One row per text and group that has a member with this accession.
select distinct text, group_no
from _member_proteins_at(_pinned_day())
join (select text, _protein_key(upper(text)) as protein_key from (select unnest($texts) as text)) using (protein_key)

-- name: groups_by_name
-- One row per text and group that was loaded with this name, or with a member of this symbol.
with names as (
    select group_no, name, 1 as closeness from store.group_names where release = _groups_release(_pinned_day())
    union all
    select group_no, symbol, 2 from store.member_names where release = _groups_release(_pinned_day())
    union all
    -- One of several names, as NifH is in NifH/CfbC.
    select group_no, unnest(split(name, '/')), 3 from store.group_names where release = _groups_release(_pinned_day())
    union all
    select group_no, description, 4 from store.group_names where release = _groups_release(_pinned_day())
)
select distinct text, group_no
from names
join (select unnest($texts) as text) on lower(name) = lower(text)
qualify rank() over (partition by text order by name <> text, closeness) = 1

-- name: groups_of_proteins
-- One row per text and group that holds the protein whose key stands beside the text.
select distinct text, group_no
from _member_proteins_at(_pinned_day())
join (select unnest($texts::varchar[]) as text, unnest($keys::bigint[]) as protein_key) using (protein_key)
order by all

-- name: group_names
-- One row per group of $group_nos: its id, name and description.
-- DuckDB would share one scan of the proteins between its uses, and so read them all.
set disabled_optimizers = 'common_subplan';

with wanted as (select unnest($group_nos::integer[]) as group_no)
from _group_names_of('wanted', _pinned_day()) order by group_no

-- name: similar_groups
-- The id, name or symbol closest to a misspelt one, if any is close.
from (
    select group_id as name from _groups_at(_pinned_day())
    union all select name from store.group_names where release = _groups_release(_pinned_day())
    union all select symbol from _proteins_at(_pinned_day())
)
where name = regexp_extract($text, '^\D{3,}0*(\d+)$', 1) or jaro_winkler_similarity(lower(name), lower($text), 0.85) > 0
order by ends_with($text, name) desc, jaro_winkler_similarity(lower(name), lower($text)) desc, name
limit 1

-- name: runs
-- One row per run: whether its name fits a pattern.
select run, run like $pattern from runs order by run
