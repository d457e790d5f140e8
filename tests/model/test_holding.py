import gc
import pickle

from offkey.model import Annotation, Code, OffkeyError, Span
from offkey.model.holding import Holding


def maker(made):
    def make(in_use):
        made.append(len(in_use))
        return [in_use.get(n) or Annotation("d", "L", (Span(n, n + 1),)) for n in range(2_000)]

    return make


def test_a_large_side_lets_old_lists_go_and_keeps_the_identity_of_what_is_in_use():
    holding, made = Holding(is_large=True), []
    kept = holding.get("first", maker(made))[7]
    for name in range(30):
        holding.get(name, maker([]))
    gc.collect()
    assert holding.held("first") is None
    assert holding.get("first", maker(made))[7] is kept
    assert made == [0, 1]


def test_a_small_side_makes_each_list_once():
    holding, made = Holding(is_large=False), []
    for name in [*range(30), *range(30)]:
        holding.get(name, maker(made))
    assert len(made) == 30


def test_an_error_crosses_from_a_worker_whole():
    error = OffkeyError("It is cut short.", "a.xml", 3, code=Code.MALFORMED)
    assert pickle.loads(pickle.dumps(error)).problem == error.problem
