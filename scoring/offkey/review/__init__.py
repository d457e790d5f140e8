"""Verdicts, their store, what-if scores and exports."""

from offkey.files.reviews import ENDING, is_review

__all__ = ["ENDING", "is_review"]
