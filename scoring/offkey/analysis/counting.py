"""Arithmetic on counts."""

from offkey.model import Counts


def negated(counts: Counts) -> Counts:
    extra = {name: -amount for name, amount in counts.extra.items()}
    return Counts(-counts.key, -counts.run, -counts.key_hits, -counts.run_hits, extra)
