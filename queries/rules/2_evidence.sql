-- Labelling, step 1: what counts as evidence.

create or replace macro _is_experimental(code) as
    code in ('EXP', 'IMP', 'IGI', 'IPI', 'IEP', 'IDA');

create or replace macro _evidence_class(code) as case
    when _is_experimental(code) then 'experimental'
    when code = 'IEA' then 'electronic'
    when code = 'ND' then 'no data'
    else 'other curated'
end;

-- The entries of labelling.py take the place of the braces.
create or replace macro _in_evidence_set(evidence, iea_source) as {evidence_sets};

-- The pipeline behind an IEA row. References changed by era, and one cell may hold several. Where
-- the reference is empty, or is GO_REF:0000120 (merged predictions), with/from names the pipelines.
-- The paper's four come first, so a row that any of them supports counts as theirs.
create or replace macro _iea_sources(supports) as table
with pipelines(priority, pipeline, go_refs, legacy, prefixes) as (values
    (1, 'interpro', [2, 42, 7, 14, 16, 17], 'goa:interpro', ['interpro']),
    (2, 'ec', [3, 5], 'goa:spec', ['ec']),
    (3, 'keyword', [4, 37, 38, 43, 45, 9, 13], 'goa:spkw', ['sp_kw', 'uniprotkb-kw']),
    (4, 'subcellular', [23, 39, 40, 44, 46], 'goa:spsl', ['sp_sl', 'uniprotkb-subcell']),
    (5, 'hamap', [20], 'goa:hamap', ['hamap']),
    (6, 'unirule', [104], null, ['unirule']),
    (7, 'arba', [117], null, ['arba']),
    (8, 'treegrafter', [118], null, ['panther']),
    (9, 'compara', [19, 35, 49, 107], 'goa:compara', ['ensembl']),
    (10, 'inference', [108], null, ['go']),
    (11, 'unipathway', [41], null, ['unipathway']),
    (12, 'rhea', [116], null, ['rhea']),
    (13, 'rfam', [115], null, ['rfam'])
),
signs as (
    select priority, pipeline, unnest(
        [printf('go_ref:%07d', n) for n in go_refs] || [legacy] || ['with ' || p for p in prefixes]
    ) as sign
    from pipelines
),
cited as (
    select support_no, with_from, trim(unnest(string_split(lower(coalesce(reference, '')), '|'))) as sign
    from query_table(supports)
    where evidence = 'IEA'
),
shown as (
    select support_no, sign from cited
    union all
    select support_no, 'with ' || unnest(regexp_extract_all(lower(with_from), '(?:^|[|,])\s*([^:|,]+):', 1))
    from cited
    where sign in ('', 'go_ref:', 'go_ref:0000120')
)
select support_no, coalesce(arg_min(pipeline, priority), 'unknown') as iea_source
from shown
left join signs using (sign)
group by support_no;
