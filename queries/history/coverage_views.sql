-- The views through which coverage reads a release. A release splits into parts (aspects or kinds
-- of evidence) or into places (clades or genomes). '' stands for the whole.

-- One row per positive annotation.
create temp view positives as
with positive as not materialized (from vault.main._positive_at(_pinned_day()))
select protein_key, term_no, taxon, '' as part from positive
where getvariable('split') in ('', 'clade', 'genome')
union all
select protein_key, term_no, taxon, aspect from positive join _terms_at(_pinned_day()) using (term_no)
where getvariable('split') = 'aspect'
union all
select protein_key, term_no, taxon, if(getvariable('split') = 'iea_source', iea_source, _evidence_class(evidence))
from positive join store.supports using (support_no)
where getvariable('by_evidence');

-- One row per genome that is counted.
create temp view genome_places as
select genome_no, if(getvariable('split') = 'genome', genome, coalesce(place, '')) as place
from _genomes_at(_pinned_day()) g
left join taxon_places p on p.taxon is not distinct from g.taxon
where not getvariable('by_taxon') or p.place is not null;

-- One row per member and protein that speaks for it.
create temp view speakers as
select '' as place, group_no, seat, protein_key from _member_proteins_at(_pinned_day())
where getvariable('everywhere')
union all
select place, group_no, seat, protein_key
from _member_proteins_at(_pinned_day()) join genome_places using (genome_no)
where not getvariable('everywhere');
