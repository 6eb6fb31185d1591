-- DuckDB underestimates the rows that an interval's filter keeps, and then builds its hash tables
-- on the annotations. The rules name their large side first, which suits a whole release.
-- Nor does it pay to buffer a release's rows for a second use: reading them again is quicker.
set disabled_optimizers = 'join_order,build_side_probe_side,common_subplan'
