-- Stage one row per declared gene, with the genome that `species_genomes` gives it.
insert into genes
select distinct gene_id, genome, protein from staged_genes join species_genomes using (species)
