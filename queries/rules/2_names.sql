-- From stored numbers to the names that users read.

create or replace macro _go_id(term_no) as 'GO:' || lpad(term_no::varchar, 7, '0');

-- Null unless the text is a GO id.
create or replace macro _term_no(go_id) as
    try_cast(regexp_extract(go_id, '(?i)^\s*GO[:_](\d{7})\s*$', 1) as integer);

-- The packing of warehouse/protein_keys.py, for a few names at a time: twelve digits in base 37.
create or replace macro _digits() as ' 0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ';
create or replace macro _places() as [
    177917621779460413, 4808584372417849, 129961739795077, 3512479453921, 94931877133,
    2565726409, 69343957, 1874161, 50653, 1369, 37, 1
];

create or replace macro _accession(packed) as
    rtrim(array_to_string([_digits()[packed // place % 37 + 1] for place in _places()], ''));

create or replace macro _protein_key(name) as case
    when regexp_full_match(name, '[0-9A-Z]{1,12}')
        then list_sum([(instr(_digits(), name[i]) - 1) * place for place, i in _places()])::bigint
    else (select o.protein_key from store.objects o where o.protein = name)
end;

create or replace macro _protein_name(of_key) as case
    when of_key > 0 then _accession(of_key)
    else (select o.protein from store.objects o where o.protein_key = of_key)
end;

-- One row per term of any release: its last name while it was live.
create or replace macro _term_names() as table
select term_no, arg_max(name, (not obsolete, valid_from)) as name, arg_max(aspect, valid_from) as aspect
from store.terms
group by term_no;
