-- One row: whether a taxon that shares its name is a domain, or holds one of the genomes.
select $rank in ('superkingdom', 'domain') or exists (from genomes semi join clade($taxon) using (taxon))
