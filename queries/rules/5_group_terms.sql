-- Labelling, step 5: from the terms of members to the terms of groups.

-- One row per genome whose members vote. A study narrows them with `voting_genomes`.
create or replace macro _electorate_at(as_of) as table
select genome_no
from _genomes_at(as_of)
anti join (select taxon from store.scope where not inside) using (taxon)
where getvariable('voting_genomes') is null or genome in getvariable('voting_genomes')::varchar[];

-- One row per member and protein that stands for one of its accessions. An accession that the
-- annotation release does not hold has no terms, so adding its primary is the same as replacing it.
create or replace macro _substitutes_at(as_of) as table
select group_no, seat, genome_no, primary_key as protein_key
from _member_accessions_at(as_of)
join (
    select secondary_key as protein_key, min(primary_key) as primary_key
    from _secondary_accessions_at(as_of)
    group by secondary_key
    having count(*) = 1
) using (protein_key)
anti join _proteins_at(as_of) using (protein_key)
union all
-- OMA maps a few members to one isoform. They vote in the releases that annotate that isoform.
select group_no, seat, genome_no, entry_key
from _member_accessions_at(as_of)
join store.isoforms on isoform_key = protein_key
where _covers(valid_from, valid_to, as_of) and protein_key < 0;

-- One row per member and protein that speaks for it.
create or replace macro _member_proteins_at(as_of) as table
from _member_accessions_at(as_of) union all from _substitutes_at(as_of);

-- Where a session narrows the vote, while an evidence condition still sees all members.
create or replace macro _voting_proteins_at(as_of) as table from _member_proteins_at(as_of);

-- One row per voter and annotation. A voter is one bit in a bench of 64 seats, so that members who
-- share a term are propagated together, and none can vote twice.
create or replace macro _ballots_at(as_of) as table
select group_no, seat // 64 as bench, 1::ubigint << (seat % 64)::ubigint as seats, term_no
from _positive_at(as_of)
join (from _voting_proteins_at(as_of) semi join _electorate_at(as_of) using (genome_no)) using (protein_key);

-- One row per group and term that any voter has.
create or replace macro _votes_at(as_of) as table
with direct as materialized (
    select group_no, bench, term_no, bit_or(seats) as seats
    from _ballots_at(as_of)
    group by group_no, bench, term_no
),
-- Most groups fit on one bench, and are spared the sum over benches.
large as (select distinct group_no from direct where bench > 0),
propagated as not materialized (
    select group_no, bench, label_no, seats, large.group_no is not null as is_large
    from direct
    left join large using (group_no)
    join _implied_at(as_of) using (term_no)
)
select group_no, label_no as term_no, bit_count(bit_or(seats))::integer as votes
from propagated
where not is_large
group by group_no, label_no
union all
select group_no, label_no, sum(votes)::integer
from (
    select group_no, label_no, bit_count(bit_or(seats)) as votes
    from propagated
    where is_large
    group by group_no, bench, label_no
)
group by group_no, label_no;

create or replace macro _vote_rule() as case coalesce(getvariable('vote'), 'members')
    when 'members' then 'members'
    when 'annotated' then 'annotated'
    else error('vote must be members or annotated')
end;

-- One row per voter that has any term.
create or replace macro _annotated_voters_at(as_of) as table
select distinct group_no, bench, seats from _ballots_at(as_of);

-- One row per group with a voter: the denominator.
create or replace macro _voters_at(as_of) as table
select group_no, count(*)::integer as voters
from _members_at(as_of)
semi join _electorate_at(as_of) using (genome_no)
where _vote_rule() = 'members'
group by group_no
union all
select group_no, count(*)::integer
from _annotated_voters_at(as_of)
where _vote_rule() = 'annotated'
group by group_no;

create or replace macro _elected_at(as_of) as table
select group_no, term_no, votes, voters
from _votes_at(as_of)
join _voters_at(as_of) using (group_no)
where 2 * votes >= voters;

-- One row per group and term that was loaded for it, resolved but not propagated.
create or replace macro _given_at(as_of) as table
select group_no, successor_no as term_no, term_no as cited_no
from store.given_terms
join _groups_at(as_of) using (group_id)
join _successors_at(as_of) using (term_no)
where release = _group_terms_release(as_of);

-- One row per group and term, or two where the term was both elected and given.
create or replace macro _labels_at(as_of) as table
select group_no, term_no, votes, voters from _elected_at(as_of)
union all
select distinct group_no, label_no, null, null
from _given_at(as_of)
join _implied_at(as_of) using (term_no);

create or replace macro _group_terms_at(as_of) as table
select group_no, term_no, max(votes) as votes, max(voters) as voters, bool_or(votes is null) as given
from _labels_at(as_of)
group by group_no, term_no;
