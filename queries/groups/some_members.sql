-- One row per member, for a few: what a message shows of the ids that a file should have used.
select member from numbered_members limit 3
