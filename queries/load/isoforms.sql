-- One row per UniProt isoform that the staged supports name, in column 2 or 17, with its entry.
with named as (
    select upper(id_suffix) as isoform from raw_supports where id_suffix <> ''
    union
    select upper(split_part(_cell(isoform), ':', 2)) from raw_supports where isoform <> ''
)
select isoform, split_part(isoform, '-', 1) as entry
from named
where regexp_full_match(isoform, '[A-Z0-9]+-\d+')
