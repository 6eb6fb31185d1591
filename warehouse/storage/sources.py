"""The sources of releases, and the stored tables of each."""

from typing import NamedTuple

ANNOTATIONS, GROUP_TERMS = "goa", "group-terms"
# These give labels, and can have many lines. The other sources have one series of releases each.
LABEL_SOURCES = (ANNOTATIONS, GROUP_TERMS)


class Tables(NamedTuple):
    versioned: tuple[str, ...] = ()
    per_release: tuple[str, ...] = ()


SOURCES = {
    "go": Tables(("terms", "term_parents", "term_ancestors", "term_successors")),
    ANNOTATIONS: Tables(
        (
            "annotations",
            "annotation_dates",
            "published_relations",
            "proteins",
            "synonyms",
            "isoforms",
            "cited_terms",
        ),
        ("annotation_counts",),
    ),
    "groups": Tables(
        (),
        (
            "groups",
            "genomes",
            "members",
            "member_accessions",
            "member_tool_proteins",
            "presence",
            "group_names",
            "member_names",
            "tree_nodes",
        ),
    ),
    GROUP_TERMS: Tables((), ("given_terms",)),
    "taxonomy": Tables(("taxa", "merged_taxa")),
    "constraints": Tables(("taxon_constraints",)),
    "accessions": Tables(("secondary_accessions",)),
}
# The tables that describe every release, each with its column for the release's line.
RECORDS = {
    "releases": "line",
    "release_files": "line",
    "rejected_rows": "release_line",
    "load_notices": "line",
}
