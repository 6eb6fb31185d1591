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
create or replace macro _in_evidence_set(evidence, iea_source, reference) as {evidence_sets};

-- The pipeline behind an IEA row. References changed by era, and one cell may hold several. Where
-- the reference is empty, or is GO_REF:0000120 (merged predictions), with/from names the pipelines.
-- The paper's four come first, so a row that any of them supports counts as theirs.
-- Aliases are databases' own ids for a GO_REF. `load annotations` cites a tool as TOOL:name.
create or replace macro _iea_sources(supports) as table
with pipelines(priority, pipeline, go_refs, prefixes, aliases) as (values
    (1, 'interpro', [2, 42, 7, 14, 16, 17], ['interpro'], 'goa:interpro mgi:2152098 j:72247
        zfin:zdb-pub-020724-1 fb:fbrf0174215 dictybase_ref:10157 sgd_ref:s000124036'),
    (2, 'ec', [3, 5], ['ec'], 'goa:spec zfin:zdb-pub-031118-3 sgd_ref:s000124037'),
    (3, 'keyword', [4, 37, 38, 43, 45, 9, 13], ['sp_kw', 'uniprotkb-kw'], 'goa:spkw mgi:1354194
        j:60000 zfin:zdb-pub-020723-1 sgd_ref:s000124038 sgd_ref:s000148669'),
    (4, 'subcellular', [23, 39, 40, 44, 46], ['sp_sl', 'uniprotkb-subcell'], 'goa:spsl j:342604
        tair:analysisreference:501756971 tair:analysisreference:50175724 zfin:zdb-pub-120306-4
        sgd_ref:s000125578 sgd_ref:s000250403 sgd_ref:s000148671'),
    (5, 'hamap', [20], ['hamap'], 'goa:hamap'),
    (6, 'unirule', [104], ['unirule'], 'zfin:zdb-pub-170525-1 j:342612 sgd_ref:s000181514'),
    (7, 'arba', [117], ['arba'], 'j:342609 zfin:zdb-pub-221108-21 sgd_ref:s000315490'),
    (8, 'treegrafter', [118], ['panther'], ''),
    (9, 'compara', [19, 35, 49, 107], ['ensembl'], 'goa:compara j:342605'),
    (10, 'inference', [108], ['go'], 'j:346132 sgd_ref:s000204515 sgd_ref:s000185202'),
    (11, 'unipathway', [41], ['unipathway'], 'zfin:zdb-pub-130131-1 j:342601 sgd_ref:s000150560'),
    (12, 'rhea', [116], ['rhea'], 'j:342608 zfin:zdb-pub-221108-20 sgd_ref:s000309092'),
    (13, 'rfam', [115], ['rfam'], 'fb:fbrf0253064 sgd_ref:s000246363')
),
signs as (
    select priority, pipeline, unnest(
        [printf('go_ref:%07d', n) for n in go_refs] || ['with ' || p for p in prefixes]
        || regexp_extract_all(aliases, '\S+')
    ) as sign
    from pipelines
),
cited as (
    select support_no, with_from, trim(unnest(string_split(replace(lower(coalesce(reference, '')), 'mgi:mgi:', 'mgi:'), '|'))) as sign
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
select
    support_no,
    coalesce(arg_min(pipeline, priority), min(sign[6:]) filter (sign like 'tool:%'), 'unknown') as iea_source
from shown
left join signs using (sign)
group by support_no;
