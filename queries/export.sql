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
-- GPAD and GPI 2.0 give relations and types as ids, where GAF wants their names.
relation_names(id, name) as (values
    ('BFO:0000050', 'part_of'), ('BFO:0000051', 'has_part'), ('BFO:0000066', 'occurs_in'),
    ('RO:0000057', 'has_participant'), ('RO:0002008', 'coincident_with'),
    ('RO:0002011', 'regulates_transport_of'), ('RO:0002092', 'happens_during'),
    ('RO:0002131', 'overlaps'), ('RO:0002211', 'regulates'), ('RO:0002212', 'negatively_regulates'),
    ('RO:0002213', 'positively_regulates'), ('RO:0002216', 'capable_of_part_of'),
    ('RO:0002220', 'adjacent_to'), ('RO:0002231', 'has_start_location'),
    ('RO:0002232', 'has_end_location'), ('RO:0002233', 'has_input'), ('RO:0002234', 'has_output'),
    ('RO:0002296', 'results_in_development_of'), ('RO:0002297', 'results_in_formation_of'),
    ('RO:0002298', 'results_in_morphogenesis_of'), ('RO:0002299', 'results_in_maturation_of'),
    ('RO:0002313', 'transports_or_maintains_localization_of'),
    ('RO:0002315', 'results_in_acquisition_of_features_of'), ('RO:0002333', 'enabled_by'),
    ('RO:0002338', 'has_target_start_location'), ('RO:0002339', 'has_target_end_location'),
    ('RO:0002348', 'results_in_commitment_to'), ('RO:0002349', 'results_in_determination_of'),
    ('RO:0002356', 'results_in_specification_of'), ('RO:0002411', 'causally_upstream_of'),
    ('RO:0002418', 'causally_upstream_of_or_within'), ('RO:0002490', 'existence_overlaps'),
    ('RO:0002491', 'existence_starts_and_ends_during'), ('RO:0002565', 'results_in_movement_of'),
    ('RO:0002578', 'directly_regulates'), ('RO:0002629', 'directly_positively_regulates'),
    ('RO:0002630', 'directly_negatively_regulates'), ('RO:0003001', 'produced_by'),
    ('RO:0012003', 'acts_on_population_of'), ('GOREL:0000015', 'has_regulation_target'),
    ('GOREL:0000032', 'exists_during'), ('GOREL:0000501', 'occurs_at'),
    ('GOREL:0000507', 'activated_by'), ('GOREL:0000508', 'inhibited_by'),
    ('GOREL:0000752', 'has_direct_input')
),
extensions as (
    select extension, string_agg(coalesce(name, piece), '' order by place) as named_extension
    from (select distinct extension from chosen where regexp_matches(extension, '\d\(')),
        unnest(regexp_extract_all(extension, '[^(),|]+|.')) with ordinality as pieces(piece, place)
    left join relation_names on id = piece
    group by extension
),
type_names(object_type, type_name) as (values
    ('PR:000000001', 'protein'), ('CHEBI:36080', 'protein'), ('GO:0032991', 'protein_complex'),
    ('SO:0000673', 'transcript'), ('SO:0000234', 'transcript'), ('SO:0000655', 'ncRNA'),
    ('SO:0000252', 'rRNA'), ('SO:0000253', 'tRNA'), ('SO:0000274', 'snRNA'), ('SO:0000275', 'snoRNA'),
    ('SO:0000276', 'miRNA'), ('SO:0001877', 'lnc_RNA'), ('SO:0001217', 'protein'),
    ('SO:0001263', 'ncRNA')
),
synonyms as (
    select protein_key, string_agg(distinct synonym, '|' order by synonym) as synonyms
    from store.synonyms
    where _in_force(line_no, valid_from, valid_to, _pinned_day())
    group by protein_key
),
split as (
    select *, regexp_extract(protein, '^(?:([^:]*):)?(.*)$', ['db', 'id']) as object
    from chosen
    left join extensions using (extension)
    left join type_names using (object_type)
    left join synonyms using (protein_key)
)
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
    coalesce(synonyms, ''),
    case
        when regexp_matches(isoform, '^(UniProtKB|PR):') then 'protein'
        when type_name is not null then type_name
        when object_type not like '%:%' then object_type
        else if(protein_key > 0, 'protein', 'gene_product')
    end,
    concat_ws('|', 'taxon:' || stored_taxon, 'taxon:' || interacting_taxon),
    strftime(coalesce(date, $release), '%Y%m%d'),
    coalesce(assigned_by, ''),
    coalesce(named_extension, extension, ''),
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
