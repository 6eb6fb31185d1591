-- One row per line of a [Term] stanza. Its header is kept too, so that an empty one counts.
create temp table obo_lines as
with parts as (select string_split(text, chr(10) || '[') as bodies from (select $text as text)),
stanzas as (select generate_subscripts(bodies, 1) as stanza, unnest(bodies) as body from parts),
lines as (
    select stanza, unnest(string_split(body, chr(10))) as line
    from stanzas
    where lower(left(body, 5)) = 'term]'
)
select stanza, left(line, colon - 1) as tag, ltrim(substr(line, colon + 1)) as value
from (select *, instr(line, ':') as colon from lines)
