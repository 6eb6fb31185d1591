-- One row per year with a release of annotations or group terms.
select distinct year(date) as year from releases where source in ('goa', 'group-terms') order by year
