-- One row per annotation and interval, over all time.
select
    p.protein, t.term, t.aspect, s.negated, s.relation, s.evidence,
    _evidence_class(s.evidence) as evidence_class,
    s.iea_source, s.reference, s.with_from, s.assigned_by,
    nullif(a.taxon, 0) as taxon,
    s.interacting_taxon, s.extension, s.isoform,
    d.date,  -- GAF date of a curated row in the interval's last release that gives one
    a.valid_from,  -- Date of the first release that holds it
    a.valid_to  -- Date of the first release that lacks it; null while it stands
from store.annotations a
join store.supports s using (support_no)
join store.proteins p
    on p.protein_key = a.protein_key and _covers(p.valid_from, p.valid_to, a.valid_from)
join store.cited_terms t
    on t.term_no = a.term_no and _covers(t.valid_from, t.valid_to, a.valid_from)
left join (
    select protein_key, term_no, support_no, taxon, f.valid_from, arg_max(d.date, d.valid_from) as date
    from store.annotation_dates d
    join store.annotations f using (protein_key, term_no, support_no, taxon)
    where _covers(f.valid_from, f.valid_to, d.valid_from)
    group by protein_key, term_no, support_no, taxon, f.valid_from
) d on d.protein_key = a.protein_key and d.term_no = a.term_no and d.support_no = a.support_no
    and d.taxon = a.taxon and d.valid_from = a.valid_from
