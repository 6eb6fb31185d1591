"""Questions about the past: coverage, differences and their causes, votes and timelines."""

from typing import TYPE_CHECKING

from ...queries.lazy import lazy_names

if TYPE_CHECKING:
    from .changes import CAUSES as CAUSES
    from .changes import diff as diff
    from .changes import diff_story as diff_story
    from .covered import coverage as coverage
    from .covered import coverage_table as coverage_table
    from .named_queries import library as library
    from .named_queries import named_query as named_query
    from .named_queries import run_query as run_query
    from .term_growth import term_counts as term_counts
    from .term_growth import trainable as trainable
    from .timelines import timeline as timeline
    from .timelines import timeline_in as timeline_in
    from .votes import conflicts as conflicts
    from .votes import term_groups as term_groups
    from .votes import term_groups_in as term_groups_in
    from .votes import why as why
    from .votes import why_in as why_in

__getattr__ = lazy_names(
    __name__,
    changes="CAUSES diff diff_story",
    covered="coverage coverage_table",
    named_queries="library named_query run_query",
    term_growth="term_counts trainable",
    timelines="timeline timeline_in",
    votes="conflicts term_groups term_groups_in why why_in",
)
