"""Reviews that the first release made of brat and PubTator files, of which it read less than is read now."""

import gzip
import shutil
from pathlib import Path

import pytest

from offkey_resources import SAMPLES

STORED = Path(__file__).parent / "f0cf769/layered"
# How many verdicts each has, and the what-if F1 that the release gave.
REVIEWS = {
    "relations": (3, 17 / 18),
    "events": (3, 30 / 31),
    "pubtator": (4, 2 / 3),
    "concept": (4, 3 / 4),
    "relation": (11, 0),
}


@pytest.mark.parametrize("name", REVIEWS)
def test_every_verdict_still_applies(offkey, tmp_path, name):
    work = shutil.copytree(STORED, tmp_path / "work")
    for sample in ("relations", "events"):
        shutil.copytree(SAMPLES / sample, work / sample)
    review = work / f"{name}.offkey"
    review.write_bytes(gzip.decompress((work / f"{name}.offkey.gz").read_bytes()))
    shown = offkey("review", "show", review, "--format", "json").json
    verdicts, f1 = REVIEWS[name]
    assert [each["applies"] for each in shown["verdicts"]] == [True] * verdicts
    assert shown["runs"][0]["what_if"]["f1"] == pytest.approx(f1)
