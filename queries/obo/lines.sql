-- One row per line of a [Term] stanza. Its header is kept too, so that an empty one counts.
create temp table obo_lines as
with lines as (
    select stanza, unnest(string_split(body, chr(10))) as line
    from unnest(string_split($text, chr(10) || '[')) with ordinality stanzas(body, stanza)
    where lower(left(body, 5)) = 'term]'
)
select stanza, split_part(line, ':', 1) as tag, ltrim(substr(line, instr(line, ':') + 1)) as value
from lines
