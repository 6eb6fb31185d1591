"""What every other folder may use: errors, progress, limits and dates."""
