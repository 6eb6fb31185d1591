-- One row per member whose name holds its accession: P12345, or sp|P12345|NAME as in UniProt's FASTA.
select distinct member, accession
from (
    select member, regexp_extract(member, $pattern, 1) as accession
    from numbered_members
    where regexp_matches(member, $pattern)
)
