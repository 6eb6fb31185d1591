-- Labelling, step 5: from the terms of members to the terms of groups.
-- The vote rules of labelling.py take the place of the names in braces.

-- One row per genome whose members may vote. A study narrows them with `voting_genomes`.
create or replace macro _voting_genomes_at(as_of) as table
select genome_no
from _genomes_at(as_of)
anti join _outside_scope_at(as_of) using (taxon)
where getvariable('voting_genomes') is null or genome in getvariable('voting_genomes')::varchar[]
union all
select null where getvariable('voting_genomes') is null;  -- For members whose genome is not known.

-- The rows of a table with `genome_no` that may vote.
create or replace macro _eligible(member_rows, as_of) as table
from query_table(member_rows) own
semi join _voting_genomes_at(as_of) voting on voting.genome_no is not distinct from own.genome_no;

-- One row per secondary accession that has exactly one primary.
create or replace macro _primary_accessions_at(as_of) as table
with unique_primaries as not materialized (
    select secondary_key as protein_key, min(primary_key) as primary_key
    from _secondary_accessions_at(_nearest_release('accessions', as_of))
    group by secondary_key
    having count(*) = 1
)
from unique_primaries where _latest_release('accessions', as_of) is not null
union all
-- They only accumulate, so a later list serves wherever that day's annotations have the primary.
from (from unique_primaries where _latest_release('accessions', as_of) is null) later
semi join store.proteins held
    on held.protein_key = later.primary_key and _in_force(line_no, valid_from, valid_to, as_of);

-- One row per member and protein through which it votes.
create or replace macro _member_proteins_at(as_of) as table
from _member_accessions_at(as_of)
union all
-- An accession that the annotations lack has no terms, so adding its primary replaces it.
select group_no, member_no, genome_no, primary_key
from _member_accessions_at(as_of)
join (from _primary_accessions_at(as_of) anti join _proteins_at(as_of) using (protein_key)) using (protein_key)
union all
-- OMA maps a few members to one isoform. They vote in the releases that annotate that isoform.
select group_no, member_no, genome_no, entry_key
from _member_accessions_at(as_of)
join _isoforms_at(as_of) on isoform_key = protein_key
where protein_key < 0;

-- Where a session narrows the vote, while an evidence condition still sees all members.
create or replace macro _voting_proteins_at(as_of) as table from _member_proteins_at(as_of);

-- One row per member that may vote and positive annotation.
create or replace macro _member_terms_of(positive_rows, protein_rows, as_of) as table
select group_no, member_no, term_no
from query_table(positive_rows)
join _eligible(protein_rows, as_of) using (protein_key);

create or replace macro _member_terms_at(as_of) as table
with positive as not materialized (from _positive_at(as_of)),
voting_proteins as not materialized (from _voting_proteins_at(as_of))
from _member_terms_of('positive', 'voting_proteins', as_of);

-- One row per group and term that any voter has. A member is one bit in a word of 64, so that
-- members who share a term are propagated together, and none can vote twice.
create or replace macro _votes_of(member_term_rows, implied_rows) as table
with direct as materialized (
    select group_no, member_no // 64 as word, term_no, bit_or(1::ubigint << (member_no % 64)::ubigint) as bits
    from query_table(member_term_rows)
    group by group_no, word, term_no
),
-- Most groups fit in one word, and are spared the sum over words.
large as (select distinct group_no from direct where word > 0),
propagated as not materialized (
    select group_no, word, label_no, bits, large.group_no is not null as is_large
    from direct
    left join large using (group_no)
    join query_table(implied_rows) using (term_no)
)
select group_no, label_no as term_no, bit_count(bit_or(bits))::integer as votes
from propagated
where not is_large
group by group_no, label_no
union all
select group_no, label_no, sum(votes)::integer
from (
    select group_no, label_no, bit_count(bit_or(bits)) as votes
    from propagated
    where is_large
    group by group_no, word, label_no
)
group by group_no, label_no;

-- One row per voter.
create or replace macro _voters_of(member_rows, member_term_rows, as_of) as table
with members as not materialized (from _eligible(member_rows, as_of)),
annotated as not materialized (select distinct group_no, member_no from query_table(member_term_rows))
{voters};

create or replace macro _votes_needed(voters) as {votes_needed};

-- One row per group and term that was loaded for it, resolved but not propagated.
create or replace macro _given_at(as_of) as table
select group_no, successor_no as term_no, term_no as cited_no
from (select distinct group_id, term_no from _given_terms_at(as_of))
join _groups_at(as_of) using (group_id)
join _successors_at(as_of) using (term_no);

-- One row per group and term, or two where the term both passed the vote and was given.
create or replace macro _labels_of(member_term_rows, voter_rows, given_rows, implied_rows) as table
select group_no, term_no, votes, voters
from _votes_of(member_term_rows, implied_rows)
join (select group_no, count(*)::integer as voters from query_table(voter_rows) group by group_no) using (group_no)
where votes >= _votes_needed(voters)
union all
select distinct group_no, label_no, null, null
from query_table(given_rows)
join query_table(implied_rows) using (term_no);

create or replace macro _voters_at(as_of) as table
with all_members as not materialized (from _members_at(as_of)),
all_terms as not materialized (from _member_terms_at(as_of))
from _voters_of('all_members', 'all_terms', as_of);

create or replace macro _labels_at(as_of) as table
with member_terms as not materialized (from _member_terms_at(as_of)),
all_voters as not materialized (from _voters_at(as_of)),
given_terms as not materialized (from _given_at(as_of)),
implied as not materialized (from _implied_at(as_of))
from _labels_of('member_terms', 'all_voters', 'given_terms', 'implied');

create or replace macro _group_terms_of(label_rows) as table
select group_no, term_no, max(votes) as votes, max(voters) as voters, bool_or(votes is null) as given
from query_table(label_rows)
group by group_no, term_no;

create or replace macro _group_terms_at(as_of) as table
with labels as not materialized (from _labels_at(as_of))
from _group_terms_of('labels');
