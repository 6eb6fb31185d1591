-- The scope goes with the last annotation release.
update store.warehouse set scope_taxon = null, scope_taxonomy = null
where not exists (from store.releases where source = 'goa');

delete from store.scope where not exists (from store.releases where source = 'goa');
