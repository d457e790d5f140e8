"""Counting units, snippets and the diagnosis of wrong offsets."""

from offkey.model import Evaluation


def has_offsets(evaluation: Evaluation) -> bool:
    """Inline markup and tagged tokens have none to get wrong."""
    return "offsets" in evaluation.options and evaluation.rules.has_text and evaluation.rules.has_offsets
