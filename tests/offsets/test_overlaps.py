import random

from offkey.model import Span
from offkey.offsets.overlaps import SpanIndex, any_overlap


def test_an_index_finds_what_trying_every_pair_does():
    rng, index, places = random.Random(0), SpanIndex(), []
    for number in range(300):
        starts = [rng.randrange(400) for _ in range(rng.choice([1, 1, 2]))]
        place = tuple(Span(start, start + rng.choice([-3, 0, 1, 4, 8, 90])) for start in starts)
        assert index.overlapping(place) == [n for n, other in enumerate(places) if any_overlap(place, other)]
        index.add(place, number)
        places.append(place)
