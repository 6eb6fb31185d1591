from .changes import CAUSES as CAUSES
from .changes import diff_story as diff_story
from .named_queries import library as library
from .named_queries import named_query as named_query
from .named_queries import run_query as run_query
