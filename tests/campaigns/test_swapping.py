import pytest

from offkey.corpus.swapping import WRONG_WAY_ROUND, swap_warning
from offkey.model import Annotation, Side
from offkey_resources import SAMPLES


def side(path, file="a.xml", confidence=None):
    return Side("", {"d": [Annotation("d", "X", file=f"{path}/{file}", confidence=confidence)]}, path=path)


@pytest.mark.parametrize(
    ("key", "run", "suspected"),
    [
        (side("gold/Newswire"), side("runs/mine/Newswire"), False),
        (side("runs/mine/Newswire"), side("gold/Newswire"), True),
        (side("a", "d.system.xml"), side("b", "d.TimeNorm.gold.completed.xml"), True),
        (side("timenorm/gold"), side("timeml/gold"), False),
        (side("test"), side("monkeys"), False),
        (side("a", confidence=0.4), side("b"), True),
        (side("a"), side("b", confidence=0.4), False),
    ],
)
def test_signs(key, run, suspected):
    assert bool(swap_warning(key, run)) is suspected


def test_the_command_warns_and_scores_all_the_same(offkey):
    result = offkey("score", SAMPLES / "anafora/parser", SAMPLES / "anafora/gold")
    assert (result.status, WRONG_WAY_ROUND in result.err, "P 0.630  R 0.604" in result.out) == (0, True, True)
