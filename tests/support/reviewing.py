"""Giving verdicts on the command line, and scoring against the key that comes of them."""

import pytest


def corrected(offkey, folder, arguments, verdict_on):
    """`verdict_on` gives a judgment's verdict and any options, or nothing. Gives the new key and its headline."""
    review, key = folder / "work.offkey", folder / "corrected"
    assert offkey("review", "new", review, *arguments).status == 0
    groups = {}
    for judgment in offkey("judgments", *arguments, "--format", "json").json["judgments"]:
        groups.setdefault(verdict_on(judgment), []).append(judgment["id"])
    for verdict in filter(None, groups):
        result = offkey("review", "set", review, *verdict.split(), *groups[verdict])
        assert result.status == 0, result.err
    what_if = offkey("score", *arguments, "--review", review, "--format", "json").json["runs"][0]["what_if"]
    result = offkey("review", "export", review, "key", "-o", key)
    assert result.status == 0, result.err
    scored = offkey("score", key, *arguments[1:], "--format", "json")
    headline = scored.json["runs"][0]["headline"]
    assert (scored.status, headline["f1"]) == (0, pytest.approx(what_if["f1"]))
    return key, headline


def for_differences(verdict):
    return lambda judgment: verdict if judgment["outcome"] in ("FP", "FN", "FP+FN") else None


def at_random(rng):
    verdicts = [None, "key-right", "run-right", "run-right", "both", "neither"]
    return lambda judgment: for_differences(rng.choice(verdicts))(judgment)
