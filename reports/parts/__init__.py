"""The parts of the page. Each module gathers the numbers that its template puts into words."""
