-- One row: the file's format version and the digest of its definitions.
select format, definitions from store.warehouse
