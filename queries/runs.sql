-- Runs and their predictions.

-- name: arrays
-- One row per part of a run's arrays.
select name, data from store.run_arrays where run = $run and starts_with(name, $prefix)
order by name, part

-- name: find
-- At most one row: the run of this name, else the newest that the name stands for.
from runs
where $name in (run, snapshot, 'latest')
order by run = $name desc, created_at desc
limit 1

-- name: group_names
-- One row per group at these positions of a snapshot, in order.
select position, group_id, name
from store.snapshot_groups
where snapshot = $snapshot and position in (select unnest($rows::integer[]))
order by position

-- name: labelled
-- One row per labelled group of a snapshot, and whether it has the term at this position.
select position, list_contains(labels, $term) as has_term
from store.snapshot_groups
where snapshot = $snapshot and len(labels) > 0
order by position

-- name: labels_digest
-- One row, which is the same for snapshots that have the same groups, terms and labels.
select
    (select sum(hash(position, group_id, labels)) from store.snapshot_groups where snapshot = $snapshot),
    (select sum(hash(position, term)) from store.snapshot_terms where snapshot = $snapshot)

-- name: model_bytes
-- One row: about the memory that a run's model takes with its snapshot; null if none is stored.
select 4e8 + 3 * (select sum(octet_length(data)) from store.run_arrays where run = $run and name like 'model/%')
    + (select (n_groups + n_unlabelled) * (s.n_genomes / 2 + 1000) from store.snapshots s semi join store.runs r on r.snapshot = s.snapshot and run = $run)

-- name: n_groups
-- One row: a snapshot's groups, with and without labels.
select n_groups + n_unlabelled from store.snapshots where snapshot = $snapshot

-- name: lineages
-- One row per named clade and genome of a snapshot that it holds.
with recursive tree as materialized (from taxa),
lineage(position, taxon) as (
    select position, coalesce(successor, taxon)
    from store.snapshot_genomes
    left join merged_taxa using (taxon)
    where snapshot = $snapshot
    union
    select position, parent from lineage join tree using (taxon)
)
select coalesce(name, taxon::varchar) || ' (' || rank || ')' as clade, list(position order by position)
from lineage
join tree using (taxon)
where rank in ('superkingdom', 'domain', 'phylum', 'class', 'order', 'family')
group by taxon, name, rank
having count(*) > 1
order by clade

-- name: list
-- One row per run, in brief.
select
    run, snapshot, model, trees, seed, folds, n_groups, n_genomes, n_terms, mean_auprc,
    pooled_auprc, paper_auprc, mean_prevalence, simulated
from runs
join (select snapshot, simulated from snapshots) using (snapshot)
order by created_at

-- name: predicted_gaf
-- One GAF 2.2 line per predicted term and member protein, unless the protein has it or NOT it.
-- A member goes by the accessions that the annotation release holds, else by its first, else by its id.
with members as (
    select group_no, group_id, member_no, member, genome, taxon
    from _members_at(_pinned_day())
    join _groups_at(_pinned_day()) using (group_no)
    left join _genomes_at(_pinned_day()) using (genome_no)
    where group_id in (select group_id from predicted) and ($genome::varchar is null or genome = $genome)
),
named as (
    select group_id, member, taxon, protein_key, _protein_name(protein_key) as accession, symbol, name
    from members
    left join (select distinct group_no, member_no, protein_key from _member_proteins_at(_pinned_day()))
        using (group_no, member_no)
    left join _proteins_at(_pinned_day()) using (protein_key)
    qualify protein is not null
        or row_number() over (partition by group_no, member_no order by protein is null, protein_key desc) = 1
),
own_taxa as (
    select protein_key, max(taxon) as own_taxon
    from _facts_at(_pinned_day())
    where taxon <> 0 and protein_key in (select protein_key from named)
    group by protein_key
),
settled as (
    select protein_key, term_no from _denied_at(_pinned_day())
    union all
    select protein_key, label_no
    from (from _positive_at(_pinned_day()) semi join named using (protein_key))
    join _implied_at(_pinned_day()) using (term_no)
),
fields as (
    select distinct
        case
            when accession is null then 'phylovault'
            when ':' in accession then split_part(accession, ':', 1)
            else 'UniProtKB'
        end as db,
        regexp_replace(coalesce(accession, ':' || member), '^[^:]*:', '') as id,
        coalesce(symbol, accession, member) as symbol,
        case aspect
            when 'F' then 'enables'
            when 'P' then 'involved_in'
            else if(term in (select term from term_ancestors where ancestor = 'GO:0032991') or term = 'GO:0032991', 'part_of', 'located_in')
        end as relation,
        term, group_id, aspect, named.name, coalesce(own_taxon, if(taxon > 0, taxon, 1)) as taxon
    from predicted
    join named using (group_id)
    left join own_taxa using (protein_key)
    where not exists (
        from settled s where s.protein_key = named.protein_key and s.term_no = _term_no(predicted.term)
    )
)
select array_to_string([
    regexp_replace(coalesce(field, ''), '[\t\r\n]', ' ', 'g')
    for field in [
        db, id, symbol, relation, term, 'phylovault:' || $run, 'IEA', 'phylovault:' || group_id,
        aspect, name, '', 'protein', 'taxon:' || taxon, strftime($day, '%Y%m%d'), 'phylovault', '', ''
    ]
], chr(9))
from fields
order by db, id, term, group_id
