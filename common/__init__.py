"""What every other folder may use: errors, progress, limits and dates."""

__version__ = "0.2.0"
