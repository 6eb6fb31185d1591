-- Record the format and the definitions just installed.
insert into store.warehouse (format) select {format} where not exists (from store.warehouse);
update store.warehouse set definitions = '{digest}';
