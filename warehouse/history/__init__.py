"""Questions about the past: coverage, differences and their causes, votes and timelines."""

lazy from .changes import CAUSES as CAUSES
lazy from .changes import diff_story as diff_story
lazy from .named_queries import library as library
lazy from .named_queries import named_query as named_query
lazy from .named_queries import run_query as run_query
