"""Questions about the past: coverage, differences and their causes, votes and timelines."""

from .changes import CAUSES, diff, diff_story
from .covered import coverage, term_counts, trainable

__all__ = ["CAUSES", "coverage", "diff", "diff_story", "term_counts", "trainable"]
