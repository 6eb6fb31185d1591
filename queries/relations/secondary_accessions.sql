-- One row per secondary UniProt accession and primary accession.
select
    _protein_name(secondary_key) as secondary_accession,  -- The former accession
    _protein_name(primary_key) as primary_accession  -- One of the entries that carry it now
from _secondary_accessions_at(as_of)
