-- Stands in for places.sql where no clade is asked for.
create temp table taxon_places (taxon integer, place varchar)
