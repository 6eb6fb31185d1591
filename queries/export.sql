-- Exports.

-- name: gaf
-- One row per line of a GAF 2.2 file, for the annotations in force.
with complexes as (select term_no from _ancestors_at(_pinned_day()) where ancestor_no = 32991),
chosen as (
    select a.* exclude (line) replace (coalesce(published.relation, a.relation) as relation), coalesce(a.aspect, t.aspect) as letter, symbol, p.name, object_type
    from _annotations_at(_pinned_day()) a
    join _proteins_at(_pinned_day()) p using (protein_key)
    left join (
        select * rename (taxon as stored_taxon) from store.published_relations
        where _in_force(line_no, valid_from, valid_to, _pinned_day())
    ) published using (line_no, protein_key, term_no, support_no, stored_taxon)
    left join _terms_at(_pinned_day()) t using (term_no)
    where (not $selected_only or (protein_key, term_no, support_no, stored_taxon) in (
            select (protein_key, term_no, support_no, taxon) from _selected_at(_pinned_day())
        ))
        and ($clade::integer is null or taxon in (select taxon from clade($clade)))
),
split as (select *, regexp_extract(protein, '^(?:([^:]*):)?(.*)$', ['db', 'id']) as object from chosen)
select concat_ws(
    e'\t',
    coalesce(nullif(object.db, ''), 'UniProtKB'),
    object.id,
    coalesce(symbol, object.id),
    if(negated, 'NOT|', '') || coalesce(relation, case
        when letter = 'F' then 'enables'
        when letter is distinct from 'C' then 'involved_in'
        when evidence = 'ND' then 'is_active_in'
        when term_no in (from complexes) then 'part_of'
        else 'located_in'
    end),
    term,
    coalesce(reference, ''),
    evidence,
    coalesce(with_from, ''),
    coalesce(letter, ''),
    coalesce(name, ''),
    '',  -- Synonyms are not kept.
    coalesce(object_type, if(protein_key > 0, 'protein', 'gene_product')),
    concat_ws('|', 'taxon:' || stored_taxon, 'taxon:' || interacting_taxon),
    strftime(coalesce(date, $release), '%Y%m%d'),
    coalesce(assigned_by, ''),
    coalesce(extension, ''),
    coalesce(isoform, '')
) as line
from split
order by protein_key < 0, protein, line

-- name: origin
-- One row: the tool or database that made the groups.
select max(origin) from releases where source = 'groups'

-- name: run
-- One row: a run, with the provenance of its snapshot.
select r.*, s.spec, s.releases, s.profile, s.simulated
from runs r
join snapshots s using (snapshot)
where run = $run
