-- The dump's three files, as they are.
create table nodes as from read_csv('{folder}/nodes.dmp.gz', delim = '\t', quote = '', header = false);
create table names as from read_csv('{folder}/names.dmp.gz', delim = '\t', quote = '', header = false);
create table merged as from read_csv('{folder}/merged.dmp.gz', delim = '\t', quote = '', header = false);
