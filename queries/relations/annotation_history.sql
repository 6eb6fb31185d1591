-- One row per annotation, line and interval, over all time.
select
    p.protein, t.term, t.aspect, s.negated, s.relation, s.evidence,
    _evidence_class(s.evidence) as evidence_class,
    s.iea_source, s.reference, s.with_from, s.assigned_by,
    nullif(a.taxon, 0) as taxon,
    s.interacting_taxon, s.extension, s.isoform,
    d.date,  -- GAF date of a curated row in the interval's last release
    a.valid_from,  -- Date of the first release that holds it
    a.valid_to,  -- Date of the first release that lacks it; null while it stands
    l.line
from store.annotations a
join store.supports s using (support_no)
join store.proteins p
    on p.line_no = a.line_no and p.protein_key = a.protein_key and _covers(p.valid_from, p.valid_to, a.valid_from)
join store.cited_terms t
    on t.line_no = a.line_no and t.term_no = a.term_no and _covers(t.valid_from, t.valid_to, a.valid_from)
join store.lines l on l.line_no = a.line_no and _is_chosen(l.line)
left join store.annotation_dates d
    on d.protein_key = a.protein_key and d.term_no = a.term_no and d.support_no = a.support_no
    and d.taxon = a.taxon and d.line_no = a.line_no
    and _covers(d.valid_from, d.valid_to, coalesce(a.valid_to - 1, date '9999-12-31'))
