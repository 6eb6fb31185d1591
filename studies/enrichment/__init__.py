"""Over-representation of GO terms in a list of genes, and how it changes with the releases."""
