-- One row per file of the release being loaded, as it was loaded before.
select sha256 from store.release_files
where source = getvariable('source') and release = getvariable('release')
order by sha256
