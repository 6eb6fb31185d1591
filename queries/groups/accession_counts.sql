-- One row: how many rows of the accessions file are kept, and how many repeat another.
select count(*), coalesce(sum(file_rows - 1), 0) from joined_accessions where file_rows > 0
