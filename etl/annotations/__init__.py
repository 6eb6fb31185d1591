"""Read releases of protein annotations."""
