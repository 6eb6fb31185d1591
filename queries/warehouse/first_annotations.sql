-- One row: the date of the first annotations or group terms, if any are loaded.
select min(release) from store.releases where source in ('goa', 'group-terms')
