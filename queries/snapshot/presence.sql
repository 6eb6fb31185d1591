-- One row per group and genome, as in `profiles`.
select group_no, genome_no from _presence_at(_pinned_day())
