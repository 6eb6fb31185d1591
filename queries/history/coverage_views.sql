-- The views through which coverage reads a staged release. A release splits into parts (aspects or
-- kinds of evidence) or into places (clades or genomes). '' stands for the whole.

create or replace temp view support_parts as
select support_no, if(getvariable('split') = 'iea_source', iea_source, _evidence_class(evidence)) as part
from store.supports;

-- One row per term that can be a label in the part that is being counted.
create or replace temp view part_terms as
select term_no from _terms_at(_pinned_day())
where not obsolete and not _is_root(term_no)
    and (getvariable('split') <> 'aspect' or aspect = getvariable('part'));

-- One row per positive annotation of that part.
create or replace temp view part_rows as
from positives where getvariable('split') in ('', 'clade', 'genome')
union all
from positives semi join part_terms using (term_no) where getvariable('split') = 'aspect'
union all
from positives semi join (from support_parts where part = getvariable('part')) using (support_no)
where getvariable('by_evidence');

-- One row per genome that is counted.
create or replace temp view genome_places as
select genome_no, if(getvariable('split') = 'genome', genome, coalesce(place, '')) as place
from _genomes_at(_pinned_day()) g
left join taxon_places p on p.taxon is not distinct from g.taxon
where not getvariable('by_taxon') or p.place is not null;

-- One row per member and protein that speaks for it.
create or replace temp view speakers as
select '' as place, group_no, seat, protein_key from member_keys where getvariable('everywhere')
union all
select place, group_no, seat, protein_key from member_keys join genome_places using (genome_no)
where not getvariable('everywhere');

-- A kind of evidence votes on its own, while an aspect shares its voters with the others.
create or replace temp macro _positive_at(as_of) as table
from part_rows where getvariable('by_evidence')
union all
from positives where not getvariable('by_evidence');

create or replace temp macro _voting_proteins_at(as_of) as table from member_keys;

create or replace temp macro _implied_at(as_of) as table
from top_labels where label_no in (from part_terms);
