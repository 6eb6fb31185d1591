-- One row per support as spelt in the file, in the one spelling that identity uses.
insert into staged_supports
with qualifiers as (
    select
        qualifier,
        'not' in words as negated,
        -- GAF 2.2 fills in a default relation where earlier versions left the column empty.
        nullif(array_to_string(list_sort(list_distinct([
            word for word in words
            if word not in ('not', 'enables', 'involved_in', 'located_in', 'part_of')
        ])), '|'), '') as relation
    from (
        select qualifier, regexp_extract_all(
            regexp_replace(regexp_replace(lower(qualifier), '\bnot[ _-]', 'not|'), '([a-z])[ -]([a-z])', '\1_\2', 'g'),
            '[^|,; "]+'
        ) as words
        from (select distinct qualifier from raw_supports)
    )
)
select
    staged_no,
    negated,
    -- is_active_in is the default for the one use of ND, on the root of cellular component.
    if(relation = 'is_active_in' and upper(_cell(evidence)) = 'ND', null, relation),
    upper(_cell(evidence)),
    _cell(reference),
    _cell(with_from),
    _cell(assigned_by),
    if(interacting_taxon = '', null, try_cast(regexp_extract(interacting_taxon, '\d+') as integer)),
    _cell(extension),
    coalesce(_cell(isoform), 'UniProtKB:' || nullif(upper(id_suffix), ''))
from raw_supports
join qualifiers using (qualifier)
