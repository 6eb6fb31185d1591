-- The report's tables.

-- name: annotations
-- One row per protein, term as published and qualifier, with all its evidence; experiments first.
with chosen as (
    select protein_key, symbol, protein, rank
    from _proteins_at(_pinned_day())
    join (select unnest($proteins::varchar[]) as protein, generate_subscripts($proteins::varchar[], 1) as rank) using (protein)
),
-- A renumbered reference reopens an annotation, so its own interval would make it look new.
earliest as (
    select protein_key, term_no, negated, min(valid_from) as first_seen
    from store.annotations semi join chosen using (protein_key)
    join store.supports using (support_no)
    group by protein_key, term_no, negated
)
select
    symbol as gene, protein, t.name as term_name, _go_id(term_no) as term,
    nullif(concat_ws(' ', if(negated, 'NOT', null), relation), '') as qualifier, t.aspect as aspect,
    string_agg(distinct evidence, ', ' order by evidence) as evidence,
    array_to_string(list_sort(list_distinct(flatten(list(string_split(reference, '|')))), 'desc'), ', ') as "references",
    min(first_seen) as first_seen
from _facts_at(_pinned_day())
join chosen using (protein_key)
join store.supports s using (support_no)
join earliest using (protein_key, term_no, negated)
left join _terms_at(_pinned_day()) t using (term_no)
group by rank, symbol, protein, term_no, t.name, t.aspect, negated, relation
order by rank, bool_or(_is_experimental(s.evidence)) desc, t.aspect desc, t.name, term_no, qualifier
limit $most

-- name: curves
-- One row per point of the curves to draw: the pooled one, and the terms at three ranks of
-- their lead over guessing.
with ranked as (
    select term, name, auprc, row_number() over (order by auprc - prevalence desc, term) as rank, count(*) over () as terms
    from term_scores
    where run = $run and auprc is not null
),
chosen as (
    select null as term, 'All terms pooled' as role, null as name, pooled_auprc as auprc, 0 as rank
    from runs where run = $run
    union all
    select term, role, name, auprc, rank
    from ranked
    join (values ('Best', 0), ('Upper quartile', 0.25), ('Median', 0.5)) roles(role, share)
        on rank = 1 + floor(share * terms)
)
select
    format('{} ({:.2f})', role, auprc) || coalesce(': ' || coalesce(name, chosen.term), '') as curve,
    points.recall, points.precision
from chosen
join run_curves c on c.run = $run and c.term is not distinct from chosen.term
cross join (select unnest(c.recall) as recall, unnest(c.precision) as precision) points
order by rank, role, points.recall, points.precision desc

-- name: evidence_mix
-- One row per release of a line and evidence class, or source of IEA rows. The lesser sources count as one.
with counts as (
    from annotation_counts
    where dimension in ('evidence_class', 'iea_source') and line = $line and date <= _pinned_day()
),
leading_values as (
    select dimension, value from counts
    group by dimension, value
    qualify row_number() over (partition by dimension order by sum(annotations) desc, value) <= $most
)
select date, dimension, coalesce(l.value, 'others') as value, sum(annotations)::bigint as annotations
from counts
left join leading_values l using (dimension, value)
group by date, dimension, l.value
order by date, dimension, l.value

-- name: genes
-- One row per member of these groups and protein that it stands for, then per other annotated
-- protein. Where not all fit, those with an accession come first.
with chosen as (select unnest($groups::integer[]) as group_no, generate_subscripts($groups::integer[], 1) as rank),
mapped as (
    select distinct group_no, member_no, protein_key
    from _member_proteins_at(_pinned_day()) semi join chosen using (group_no)
),
members as materialized (
    select rank, group_no, member_no, genome_no, member, protein_key
    from _members_at(_pinned_day())
    join chosen using (group_no)
    left join mapped using (group_no, member_no)
    order by protein_key is null, rank, member_no, protein_key
    limit $most
),
kept as materialized (
    from members
    union all by name
    (
        select protein_key from _proteins_at(_pinned_day())
        anti join _member_proteins_at(_pinned_day()) using (protein_key)
        order by protein_key
        limit greatest($most - (select count(*) from members), 0)
    )
),
-- A protein keeps the symbols that earlier releases gave it.
named as (
    select
        protein_key, any_value(protein) as protein, min(line) as line, list(distinct symbol) as symbols,
        arg_max(symbol, valid_from) as symbol, arg_max(name, valid_from) as name
    from store.proteins
    join store.lines using (line_no)
    semi join kept using (protein_key)
    where valid_from <= _pinned_day() and _is_chosen(line)
    group by protein_key
),
synonyms as (
    select protein_key, list(synonym) as synonyms
    from _protein_synonyms() semi join kept using (protein_key)
    group by protein_key
),
loaded as (
    select group_no, member_no, list(symbol order by symbol) as symbols
    from store.member_names semi join chosen using (group_no)
    where release = _groups_release(_pinned_day())
    group by group_no, member_no
)
select
    coalesce(named.symbol, loaded.symbols[1]) as gene,
    coalesce(protein, _protein_name(protein_key)) as protein,
    nullif(array_to_string(list_sort(list_distinct([
        other for other in list_concat(named.symbols, loaded.symbols, synonyms)
        if other is distinct from gene and other is distinct from member
    ])), ', '), '') as also_called,
    nullif(named.name, '') as description, member, coalesce(genomes.name, genome) as genome, line, group_no,
    named.protein is not null as is_annotated
from kept
left join named using (protein_key)
left join synonyms using (protein_key)
left join loaded using (group_no, member_no)
left join _genomes_at(_pinned_day()) genomes using (genome_no)
order by member is null, not is_annotated, rank, member_no, protein_key

-- name: groups
-- One row per group that gets a view. Where not all fit, those with the newest run's best
-- predictions come first, then those with annotated members.
with predicted as (
    select distinct group_id from store.top_predictions
    where run = (select arg_max(run, created_at) from store.runs)
),
annotated as (
    select distinct group_no from _member_proteins_at(_pinned_day())
    semi join _proteins_at(_pinned_day()) using (protein_key)
),
chosen as materialized (
    select
        group_no, count(*) over () as total,
        row_number() over (order by predicted.group_id is null, annotated.group_no is null, group_no) as rank
    from _groups_at(_pinned_day())
    left join predicted using (group_id)
    left join annotated using (group_no)
    qualify rank <= $most
)
select group_no, name as group_name, group_id, description, total
from _group_names_of('chosen', _pinned_day())
join chosen using (group_no)
order by rank

-- name: known_terms
-- One row per group and term that a member is annotated with, or that was loaded for the group and
-- is no ancestor of another such; experiments first, and then the most specific.
with chosen as (select unnest($groups::integer[]) as group_no, generate_subscripts($groups::integer[], 1) as rank),
given as (from _given_at(_pinned_day()) semi join chosen using (group_no)),
implied as (
    select group_no, ancestor_no as term_no
    from given join _ancestors_at(_pinned_day()) a using (term_no)
    where ancestor_no <> a.term_no
),
supported as (
    select group_no, term_no, evidence, coalesce(symbol, protein) as gene
    from (from _member_proteins_at(_pinned_day()) semi join chosen using (group_no))
    join _positive_at(_pinned_day()) using (protein_key)
    join _proteins_at(_pinned_day()) using (protein_key)
    join store.supports using (support_no)
    union all
    select group_no, term_no, 'loaded for the group', null
    from given anti join implied using (group_no, term_no)
    where not _is_root(term_no)
),
gathered as (
    select
        group_no, term_no, string_agg(distinct evidence, ', ' order by evidence) as codes,
        list_sort(list_distinct(list(gene))) as symbols, bool_or(_is_experimental(evidence)) as is_experimental
    from supported
    group by group_no, term_no
),
depths as (select term_no, count(*) as depth from _ancestors_at(_pinned_day()) group by term_no)
select
    group_id, t.name as term_name, _go_id(term_no) as term, aspect as aspect, codes as evidence,
    array_to_string(symbols[:4], ', ') || if(len(symbols) > 4, format(' and {:,} more', len(symbols) - 4), '') as genes,
    labels.term_no is not null as group_label
from gathered
join chosen using (group_no)
join _groups_at(_pinned_day()) using (group_no)
join _terms_at(_pinned_day()) t using (term_no)
left join depths using (term_no)
left join (from _group_terms_at(_pinned_day()) semi join chosen using (group_no)) labels using (group_no, term_no)
order by rank, group_label desc, is_experimental desc, depth desc, t.name
limit $most

-- name: newest_rules
-- One row: the vote and the floor of the newest snapshot, if there is one.
select spec ->> 'vote' as vote, (spec ->> 'min_groups')::integer as min_groups
from snapshots order by created_at desc limit 1

-- name: notices
-- One row per notice on a release up to the pinned day, and per release that stands in.
select source, line, date, kind, message from notices where date <= _pinned_day()
union all
select source, line, date, 'stands in', 'is also used for the annotations before its date'
from releases_in_force_at((select min(release) from _label_releases()))
where stands_in and source in ('go', 'groups')
order by all

-- name: origins
-- One row per tool or database that made groups.
select distinct origin from releases where source = 'groups' and origin <> 'table' order by origin

-- name: proteins_by_evidence
-- One row per class of evidence: the proteins that it gives a term, with accessions or with other ids.
select _pinned_day()::date as date, _evidence_class(evidence) as evidence_class, count(distinct protein_key) as proteins
from _positive_at(_pinned_day())
join store.supports using (support_no)
where (protein_key > 0) = $has_accessions
group by evidence_class

-- name: releases
-- One row per release that the report may draw on, with its files.
with files as (
    select source, line, date, list(file order by file) as names from release_files group by all
)
select
    source, r.line, date, rows_kept as rows,
    array_to_string(names[:6], ', ') || if(len(names) > 6, format(' and {:,} more', len(names) - 6), '') as files
from releases r
left join files using (source, date)
where files.line is not distinct from r.line and (
    (r.line is null and date <= _pinned_day())
    or date <= (
        select max(u.date) from releases_in_force u
        where u.source = r.source and u.line is not distinct from r.line
    )
)
order by all

-- name: retired_terms
-- One row per term of a list that the latest GO release has merged or made obsolete.
select term, coalesce('obsolete; now ' || successor.name, 'obsolete') as note
from (select term, _term_no(term) as term_no from unnest($terms::varchar[]) listed(term))
left join _successors_at('9999-12-31') using (term_no)
left join _terms_at('9999-12-31') successor on successor.term_no = successor_no
where successor_no is distinct from _term_no(term) and exists (from store.terms)

-- name: run_groups
-- One row per group of a run that the page shows predictions for: all, or where they are too many,
-- those that have a view and those with the run's best predictions.
with own as (from snapshot_groups where snapshot = (select snapshot from runs where run = $run))
select group_id, if(n_terms > 0, 'has terms', 'has no term') as "group"
from own
where (select count(*) from own) <= $most
    or group_id in (select unnest($shown::varchar[]))
    or group_id in (select group_id from store.top_predictions where run = $run)

-- name: runs
-- One row per run, the latest first.
select
    run, model, trees,
    if(folds is null, 'out of bag', folds || ' folds') as scored,
    r.n_groups as groups, r.n_genomes as genomes, r.n_terms as terms,
    mean_auprc, mean_prevalence, pooled_auprc,
    s.n_groups + s.n_unlabelled as all_groups,
    (s.releases ->> '$.groups.date')::date is not distinct from _groups_release(_pinned_day()) as has_these_groups
from runs r
join snapshots s using (snapshot)
order by r.created_at desc, run

-- name: simulated
-- One row: whether any release or snapshot is simulated.
select exists (from releases where simulated) or exists (from snapshots where simulated)

-- name: term_scores
-- One row per scored term of a run, those furthest above guessing first.
select name as term_name, term, aspect, n_groups as groups, prevalence, auprc, auprc_low, auprc_high
from term_scores
where run = $run and auprc is not null
order by auprc - prevalence desc, term

-- name: terms
-- One row per term that an annotation ever cited or a group was given, or that lies above one.
with cited as (
    select term_no from store.cited_terms
    union select term_no from store.given_terms
    union select _term_no(term) from store.snapshot_terms
),
used as (
    select term_no from cited
    union select ancestor_no from store.term_ancestors semi join cited using (term_no)
)
select name as term_name, _go_id(term_no) as term, aspect
from _term_names()
semi join used using (term_no)
order by length(name), name
