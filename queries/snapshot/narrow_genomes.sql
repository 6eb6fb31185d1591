-- Keep the genomes that the user's query names.
delete from clade_genomes where not exists (from asked where asked.genome = clade_genomes.genome)
