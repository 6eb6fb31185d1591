-- The names of groups: those that were loaded, else their members' commonest symbol and name.

-- One spelling of an id that ends in a number.
create or replace macro _without_zeros(id) as
    lower(rtrim(id, '0123456789')) || ltrim(id[length(rtrim(id, '0123456789')) + 1:], '0');

-- One row per group of a table that has `group_no`.
create or replace macro _group_names_of(group_rows, as_of) as table
with asked as not materialized (from _groups_at(as_of) semi join query_table(group_rows) using (group_no)),
loaded as (
    select group_no, min(name) as name, min(description) as description
    from store.group_names where release = _groups_release(as_of)
    group by group_no
),
named_members as (
    select
        group_no, member_no, if(symbol = protein or ends_with(protein, ':' || symbol), null, symbol) as symbol,
        nullif(name, '') as name
    from _proteins_at(as_of)
    join (from _member_proteins_at(as_of) semi join asked using (group_no)) using (protein_key)
    union
    select group_no, member_no, symbol, null
    from store.member_names semi join asked using (group_no) where release = _groups_release(as_of)
),
-- Among equals the shortest symbol wins, which is seldom a locus tag, and brings its name along.
ranked as (
    select
        group_no, symbol, name,
        (-count(distinct member_no) filter (symbol is not null) over (partition by group_no, symbol), length(symbol), symbol) as symbol_rank,
        (-count(name) over (partition by group_no, name), symbol_rank, name) as name_rank
    from named_members
),
commonest as (
    select group_no, arg_min(symbol, symbol_rank) as name, arg_min(name, name_rank) as description
    from ranked
    group by group_no
)
select
    group_no, group_id, coalesce(loaded.name, commonest.name) as name,
    coalesce(loaded.description, commonest.description) as description
from asked
left join loaded using (group_no)
left join commonest using (group_no);

create or replace macro _group_names_at(as_of) as table
with every_group as not materialized (from _groups_at(as_of))
from _group_names_of('every_group', as_of);
