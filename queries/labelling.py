"""The evidence sets and the vote rules. To add one, add an entry here and nothing else.

The entries become macros in the warehouse, and the choices of `--evidence` and `--vote`.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from . import literal


@dataclass(frozen=True)
class EvidenceSet:
    """Which annotations count.

    Attributes:
        condition: SQL on an annotation's `evidence`, `iea_source` and `reference`.
        description: Ends the sentence "We kept annotations …".
    """

    condition: str
    description: str


@dataclass(frozen=True)
class VoteRule:
    """Who votes on a group's terms, and how many votes a term needs.

    Attributes:
        voters: A SQL `from` clause over `members`, which are all that may vote, and `annotated`,
            those of them that have any term. It must keep every annotated member.
        needed: A SQL expression of the number of `voters`.
        description: Ends the sentence "A group has a term that is on …".
    """

    voters: str
    needed: str
    description: str


_EXPERIMENTS = "with experimental evidence (EXP, IDA, IPI, IMP, IGI, IEP)"
_PAPER = EvidenceSet(
    "_is_experimental(evidence) or iea_source in ('interpro', 'ec', 'keyword', 'subcellular')",
    f"{_EXPERIMENTS} or inferred electronically from keywords, subcellular location, "
    "EC numbers or InterPro",
)
EVIDENCE_SETS = {
    "paper": _PAPER,
    "own": EvidenceSet(
        f"{_PAPER.condition} or contains(reference, 'TOOL:')",
        f"from the annotation tools' files, and any others {_PAPER.description}",
    ),
    "experimental": EvidenceSet("_is_experimental(evidence)", _EXPERIMENTS),
    "curated": EvidenceSet("evidence not in ('IEA', 'ND')", "with any code but IEA and ND"),
    "all": EvidenceSet("true", "with any evidence code"),
}

_HALF = "(voters + 1) // 2"
VOTE_RULES = {
    "members": VoteRule("members", _HALF, "at least half of its members"),
    "annotated": VoteRule("annotated", _HALF, "at least half of its annotated members"),
}

# `auto` is `own`, which a session calls `paper` where the two are the same.
DEFAULT_EVIDENCE, DEFAULT_VOTE = "auto", "members"


def filled_in(rules: str) -> str:
    """The SQL of a file in `rules/`, with the entries in the places that it leaves for them."""
    evidence = _chosen("evidence", "own", EVIDENCE_SETS)
    vote = _chosen("vote", DEFAULT_VOTE, VOTE_RULES)
    voters = (
        f"select group_no, member_no from {rule.voters} where {vote} = {literal(name)}"
        for name, rule in VOTE_RULES.items()
    )
    conditions = {name: each.condition for name, each in EVIDENCE_SETS.items()}
    needed = {name: rule.needed for name, rule in VOTE_RULES.items()}
    return (
        rules.replace("{evidence_sets}", _case(evidence, conditions))
        .replace("{votes_needed}", _case(vote, needed))
        .replace("{voters}", "\nunion all\n".join(voters))
    )


def _chosen(variable: str, default: str, known: Mapping[str, object]) -> str:
    """The variable's value. Plain DuckDB can set any, so SQL checks it too."""
    value = f"coalesce(getvariable('{variable}'), '{default}')"
    complaint = literal(f"{variable} must be one of {', '.join(known)}")
    return f"if({value} in ({', '.join(map(literal, known))}), {value}, error({complaint}))"


def _case(chosen: str, values: Mapping[str, str]) -> str:
    arms = " ".join(f"when {literal(name)} then {value}" for name, value in values.items())
    return f"case {chosen} {arms} end"
