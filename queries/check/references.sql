-- One row per kind of row that refers to something that is missing.
with counted(fault, n) as (
    select 'annotations have no evidence record', count(*)
    from store.annotations anti join store.supports using (support_no)
    union all
    select 'annotations have no protein', count(*)
    from store.annotations a
    anti join store.proteins p on p.protein_key = a.protein_key and _covers(p.valid_from, p.valid_to, a.valid_from)
    union all
    select 'annotations have no cited term', count(*)
    from store.annotations a
    anti join store.cited_terms t on t.term_no = a.term_no and _covers(t.valid_from, t.valid_to, a.valid_from)
    union all
    select 'evidence records share a number', count(*) - count(distinct support_no) from store.supports
    union all
    select 'members have no group', count(*) from store.members anti join store.groups using (release, group_no)
    union all
    select 'members are missing from their group''s profile', count(*)
    from (from store.members where genome_no is not null)
    anti join store.presence using (release, group_no, genome_no)
    union all
    select 'accessions have no member', count(*)
    from store.member_accessions anti join store.members using (release, group_no, seat)
    union all
    select 'presences have no group', count(*) from store.presence anti join store.groups using (release, group_no)
    union all
    select 'presences have no genome', count(*) from store.presence anti join store.genomes using (release, genome_no)
    union all
    select 'runs have no snapshot with their content', count(*)
    from store.runs anti join store.snapshots using (snapshot, content_hash)
    union all
    select 'runs have no model', count(*) from store.runs anti join store.run_arrays using (run)
    union all
    select 'runs lack term scores', count(*)
    from store.runs r where n_terms <> (select count(*) from store.term_scores s where s.run = r.run)
)
select n || ' ' || fault from counted where n > 0
