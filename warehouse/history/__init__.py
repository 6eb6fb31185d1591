"""Questions about the past: coverage, differences and their causes, votes and timelines."""

from .changes import CAUSES, diff, diff_story
from .covered import coverage, term_counts, term_groups, trainable
from .named_queries import library, named_query, run_query
from .timelines import timeline
from .votes import conflicts, why

__all__ = [
    "CAUSES",
    "conflicts",
    "coverage",
    "diff",
    "diff_story",
    "library",
    "named_query",
    "run_query",
    "term_counts",
    "term_groups",
    "timeline",
    "trainable",
    "why",
]
