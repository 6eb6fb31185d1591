-- Joining the proteins of `load annotations` to the members of groups, by their ids.

-- name: are_loaded
-- One row: whether a chosen line holds more than the paper's evidence set can see.
select count(*) > 0 from store.releases
where source = _annotations() and origin <> 'interproscan' and _is_chosen(line)

-- name: releases
-- One row per groups release that a change to a release may join otherwise, and whether it is the
-- one in force on that day.
select release, release = _nearest_release('groups', $release)
from store.releases
where source = 'groups' and if(
    $source = 'groups',
    release = $release and exists (from _tool_releases()),
    $line in (select line from _tool_releases()) or $dropped and exists (from store.member_tool_proteins)
)
order by release

-- name: stage
-- An id as every tool leaves it: OrthoFinder replaces punctuation, and GFF files add a prefix.
create or replace temp macro _plain_id(id) as translate(
    if(regexp_matches(id, '[ :|-]'), regexp_replace(split_part(id, ' ', 1), '^(cds-|gene-|lcl\||GeneID[:_])', ''), id),
    ':,;()|', '______'
);

-- A name as its words between underscores, so that one name contains another by whole words.
create or replace temp macro _words(name) as
    '_' || trim(regexp_replace(regexp_replace(lower(name), '\.(faa?|fasta|pep|gff3?|gbff|gbk)$', ''), '[^\pL\pN]+', '_', 'g'), '_') || '_';

create or replace temp table tool_ids as
select protein_key, prefix, _plain_id(id) as id, line_no from _tool_proteins();

-- name: join
-- A prefix is the genome of a file, as the file's name gives it.
create or replace temp table member_ids as
select group_no, member_no, genome_no, _plain_id(member) as id from store.members where release = $release;

-- One row per prefix that names one genome: exactly, or else as the longest name within it, or else
-- as part of a name. Beside a file for strain_1, one for strain_1_2 is of another genome.
create or replace temp table named as
with prefixes as (select *, _words(prefix) as words from (select distinct prefix, line_no from tool_ids)),
genomes as (
    select distinct genome_no, _words(unnest([genome, coalesce(name, genome)])) as own_words
    from store.genomes where release = $release
),
fits as (
    select
        prefix, line_no, genome_no, bool_or(words = own_words) as is_exact,
        max(least(length(words), length(own_words))) as shared
    from prefixes
    join genomes on contains(words, own_words) or contains(own_words, words)
    where words <> '__' and own_words <> '__'
    group by all
)
select prefix, line_no, genome_no from fits
qualify count(*) over (partition by prefix, line_no order by is_exact desc, shared desc) = 1
    and is_exact = bool_or(is_exact) over (partition by genome_no, line_no);

create or replace temp table joined as
select prefix, line_no, protein_key, group_no, member_no, genome_no
from tool_ids join named using (prefix, line_no) join member_ids using (genome_no, id);

-- The other files join by id alone, unless their ids merely number each genome's genes.
insert into joined
with others as materialized (
    from tool_ids anti join (select distinct prefix, line_no from joined) using (prefix, line_no)
),
holders as (
    select id, min(genome_no) is not distinct from max(genome_no) as is_unique, min(genome_no) as genome_no
    from member_ids semi join others using (id)
    group by id
),
found as materialized (
    select *, regexp_full_match(id, '[ANWXY]P_\d+(\.\d+)?') as is_refseq from others join holders using (id)
),
distinctive as (
    select prefix, mode(genome_no order by genome_no) filter (is_unique) as usual_genome
    from found
    group by prefix
    having count(*) filter (is_unique or is_refseq) >= 0.9 * count(*)
)
select prefix, line_no, protein_key, group_no, member_no, member_ids.genome_no
from (from found where not is_refseq)
join distinctive using (prefix)
join member_ids using (id)
where is_unique or member_ids.genome_no = usual_genome
union all
-- RefSeq gives one id to one sequence, in however many genomes.
select null, null, protein_key, group_no, member_no, genome_no
from (
    select id, arg_min(protein_key, prefix) as protein_key from found where is_refseq group by id, line_no
) join member_ids using (id);

delete from store.member_tool_proteins where release = $release;

insert into store.member_tool_proteins
select distinct $release, group_no, member_no, genome_no, protein_key from joined
order by group_no, member_no, protein_key;

-- name: share
-- One row per prefix of the proteins in force: how many there are, how many join a member, some that
-- do not, and how many do not although members have their id.
with proteins as (
    select protein_key, protein from store.proteins
    semi join (from _tool_releases() where $line::varchar is null or line = $line) using (line_no)
    where _covers(valid_from, valid_to, $day)
    group by all
),
marked as (
    select
        coalesce(prefix, 'UniProtKB') as prefix,
        coalesce(id, protein) as id,
        protein_key in (
            select protein_key from store.member_tool_proteins where release = $release
            union all
            select protein_key from store.member_accessions where release = $release
        ) as joins,
        coalesce(id in (select id from member_ids), false) as is_known
    from proteins
    left join (select distinct protein_key, prefix, id from tool_ids) using (protein_key)
)
select
    prefix, count(*), count(*) filter (joins or is_known and regexp_matches(id, '^[ANWXY]P_\d')),
    min(id, 3) filter (not joins), count(*) filter (is_known and not joins)
from marked
group by prefix
order by prefix

-- name: members
-- One row for each of the genomes whose names are most like a prefix, with a member's id.
select coalesce(genome, 'any genome'), min(member)
from store.members
left join store.genomes using (release, genome_no)
where release = $release
group by genome
order by jaro_winkler_similarity(_words(genome), _words($prefix)) desc, genome
limit 3
