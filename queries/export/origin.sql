-- One row: the tool or database that made the groups.
select max(origin) from releases where source = 'groups'
