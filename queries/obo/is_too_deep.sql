-- One row: whether some path has $most edges, as any cycle makes one have.
with recursive above(term_no, edges) as (
    select distinct parent_no, 1 from staged_term_parents
    union
    select parent_no, edges + 1 from above join staged_term_parents using (term_no) where edges < $most
)
select exists (from above where edges = $most)
