-- Let the rules see only the rows that can bear on the terms in `labels` at the pinned day: those
-- on or below them, and any NOT above those. `--vote annotated` needs the rest, to find the voters.
create or replace temp table bearing_terms as
with below as (select term_no from _implied_at(_pinned_day()))
select term_no, successor_no in (from below) as is_below
from _successors_at(_pinned_day())
where successor_no in (select ancestor_no from _ancestors_at(_pinned_day()) semi join below using (term_no));

create or replace temp table bearing_rows as
select selected.* from vault.main._selected_at(_pinned_day()) selected
join bearing_terms using (term_no)
where _vote_rule() = 'members' and (is_below or negated);

create or replace temp macro _selected_at(as_of) as table
from bearing_rows
union all
from vault.main._selected_at(as_of) where _vote_rule() = 'annotated';

-- Once DuckDB knows how few groups have a vote, it counts the voters of those alone.
create or replace temp table bearing_votes as from vault.main._votes_at(_pinned_day());
create or replace temp macro _votes_at(as_of) as table from bearing_votes;
