-- Releases share most of their rows, so coverage reads each row once for a batch of up to 16 release
-- days. `days` is the set of those on which a row holds, with a bit for each. An era is the set of
-- days that share a release of the ontology, or of groups.
create temp macro _era() as getvariable('era')::usmallint;
create temp macro _bit() as (1 << getvariable('day_no'))::usmallint;
create temp macro _today(days) as days & _bit() > 0;
create temp macro _first_bit_of_each_seat() as (~0::uhugeint) // 65535::uhugeint;

-- A release splits into parts (aspects or kinds of evidence) or into places (clades or genomes).
-- '' stands for the whole.
create temp view support_parts as
select
    support_no, negated, evidence, iea_source,
    case getvariable('split')
        when 'iea_source' then iea_source when 'evidence_class' then _evidence_class(evidence)
    end as part
from store.supports;

create temp type part_name as enum (
    select unnest(['', 'C', 'F', 'P']) union select part from support_parts where part is not null
);

create temp macro _part(part) as if(getvariable('by_part'), part, '')::part_name;

create temp macro _counted(part, days) as part = getvariable('part')::part_name and _today(days);

-- One row per term that can be a label in the part that is being counted.
create temp view part_terms as
select term_no from _terms_at(_pinned_day())
where not obsolete and not _is_root(term_no)
    and (getvariable('split') <> 'aspect' or aspect = getvariable('part'));

-- One row per genome that is counted.
create temp view genome_places as
select genome_no, if(getvariable('split') = 'genome', genome, coalesce(place, '')) as place
from _genomes_at(_pinned_day()) g
left join taxon_places p on p.taxon is not distinct from g.taxon
where not getvariable('by_taxon') or p.place is not null;
