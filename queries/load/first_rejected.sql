-- The first few malformed rows of the release being loaded.
select file, line, reason from store.rejected_rows
where source = getvariable('source') and release = getvariable('release')
order by file, line
limit 3
