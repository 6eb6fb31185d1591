-- The paper's experiments.

-- name: annotation_years
-- One row per year with a release of annotations or group terms.
select distinct year(release) as year from _label_releases() order by year

-- name: draw
-- A number in [0, 1) for a text. Unlike DuckDB's own hash, MD5 is the same in every version.
create or replace temp macro _draw(text) as
    ('0x' || left(md5(concat_ws(' ', {seed}, text)), 13))::bigint / pow(2, 52);

-- One row per selected annotation of a member, with a draw that follows from the seed and the
-- annotation's content alone. Keeping those below a fraction gives nested samples. Stored numbers
-- that depend on the order of loading stay out of it: support_no and negative keys.
create or replace temp table drawn_annotations as
with described as (
    select support_no, md5(to_json([
        relation, evidence, reference, with_from, assigned_by, interacting_taxon::varchar,
        extension, isoform
    ])::varchar) as support
    from store.supports
)
select
    protein_key, term_no, support_no, taxon, negated,
    _draw(concat_ws(' ', coalesce(protein, protein_key::varchar), term_no, taxon, support)) as draw,
    count(*) filter (not negated) over (partition by protein_key) as n_annotations
from _evidence_at(_pinned_day())
semi join _member_proteins_at(_pinned_day()) using (protein_key)
join described using (support_no)
left join store.objects using (protein_key);

-- One row per group and most specific of its loaded terms. Their ancestors are left out, since
-- they would stand in for every term that is removed.
create or replace temp table drawn_given_terms as
with given as (select distinct group_no, term_no from _given_at(_pinned_day())),
implied as (
    select group_no, ancestor_no as term_no
    from given
    join _ancestors_at(_pinned_day()) using (term_no)
    where ancestor_no <> given.term_no
)
select group_no, term_no, _draw(concat_ws(' ', group_id, term_no)) as draw
from given
anti join implied using (group_no, term_no)
join _groups_at(_pinned_day()) using (group_no);

-- name: thin
-- From here on, this session's labels come from a fraction of the drawn rows, and from proteins
-- with enough annotations. NOT rows always stay: removing one would add labels.
create or replace temp macro _selected_at(as_of) as table
select protein_key, term_no, support_no, taxon, negated
from drawn_annotations
where negated or draw < {fraction}::double and n_annotations >= {least};

create or replace temp macro _given_at(as_of) as table
select group_no, term_no, term_no as cited_no
from drawn_given_terms
where draw < {fraction}::double and {least} = 0;

-- name: findings
-- One row per finding of one study.
from study_findings where study = $study

-- name: forests
-- One row per forest of one study, with its mean score on one term set.
select arm, selection, n_genomes, n_strains, repeat, mean_auprc, genomes
from study_cells
join (
    select position, avg(auprc) as mean_auprc
    from study_scores
    where study = $study and term_set = $term_set
    group by position
) using (position)
where study = $study
order by position

-- name: genome_dates
-- One row per genome of the pinned groups release.
select genome, first_released from genomes order by genome

-- name: groups_with_members
-- One row per group with a member in one of $genomes.
select group_id
from _groups_at(_pinned_day())
semi join (
    from _presence_at(_pinned_day())
    semi join (
        from _genomes_at(_pinned_day()) where genome in (select unnest($genomes::varchar[]))
    ) using (genome_no)
    where kinship = 1
) using (group_no)

-- name: has_genome_dates
-- One row: whether any genome has a date of its own, rather than that of a groups release.
select count(first_released) > 0 from _genomes_at(_pinned_day())

-- name: lineages
-- One row per taxon above some of $taxa, itself included, with their positions in that list.
with recursive tree as materialized (select taxon, parent, rank, name from taxa),
tips as (select unnest($taxa::integer[]) as taxon, unnest(range(len($taxa))) as position),
lineage(position, taxon) as (
    select position, coalesce(successor, taxon) from tips left join merged_taxa using (taxon)
    union
    select position, parent from lineage join tree using (taxon)
)
select taxon, rank, name, list(position order by position) as positions
from lineage
join tree using (taxon)
group by taxon, rank, name
order by count(*) desc, taxon

-- name: list
-- One row per study, in the order of the paper's figures.
select study, kind, snapshot, trees, simulated
from studies
order by
    list_position(['growth', 'annotations', 'genomes', 'clades', 'open-world', 'strains'], kind),
    study

-- name: newest_snapshot
-- At most one row: the snapshot that was created last.
select snapshot from store.snapshots order by created_at desc, snapshot limit 1

-- name: prokaryotic_terms
-- One row per live term of gosubset_prok, in the latest ontology that has this subset.
with marked as (
    select term_no, valid_from, valid_to
    from store.terms
    where not obsolete and 'gosubset_prok' in string_split(subsets, ' ')
),
latest as (
    select max(release) as release
    from store.releases
    where source = 'go' and exists (from marked where _covers(valid_from, valid_to, release))
)
select _go_id(term_no) as term
from marked, latest
where _covers(valid_from, valid_to, release)
order by term

-- name: cells
-- One row per cell among $cells that is already stored.
select cell, n_groups, n_terms, seconds from store.cells where cell in (select unnest($cells))

-- name: cell_scores
-- One row per stored cell among $cells and term.
select cell, term, prevalence, auprc from store.cell_scores where cell in (select unnest($cells))

-- name: successors
-- One row per id among $terms that leads to a live term of the pinned ontology, roots aside.
select given, _go_id(successor_no) as term
from (select unnest($terms::varchar[]) as given)
join _successors_at(_pinned_day()) on term_no = _term_no(given)
where not _is_root(successor_no)
order by given

-- name: summary
-- One row per term set and setting of one study.
from study_summary where study = $study

-- name: term_means
-- One row per term set, setting and term of one study: the mean over repeats.
select term_set, arm, n_genomes, n_strains, genome_year, term, avg(auprc) as auprc
from study_scores
where study = $study and arm <> 'crossed'
group by all
order by all
