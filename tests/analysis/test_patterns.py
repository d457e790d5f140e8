import pytest

from offkey import evaluate
from offkey.analysis.patterns import find_patterns, label_confusion
from offkey.campaigns.loading import load
from offkey_gui.samples import samples
from tests.support.anafora import entity, write_pair
from tests.support.damage import corpus


def spans(text, label, *words):
    return [("doc", text.index(word), text.index(word) + len(word), label) for word in words]


def titles(text, key, run, by="wording"):
    patterns = find_patterns(evaluate(key, run, text={"doc": text}).runs[0], by)
    return [(pattern.title, len(pattern.judgments)) for pattern in patterns]


@pytest.mark.parametrize("name", samples())
@pytest.mark.parametrize("by", ["wording", "label", "cause"])
def test_every_difference_is_in_one_group(name, by):
    run = load(samples()[name].inputs).runs[0]
    grouped = [judgment for pattern in find_patterns(run, by) for judgment in pattern.judgments]
    assert sorted(map(id, grouped)) == sorted(id(judgment) for judgment in run.judgments() if judgment.differs)


@pytest.mark.parametrize("measure", ["exact", "exact-macro"])
def test_the_gain_is_what_mending_the_group_brings(measure):
    made = corpus(0)
    own = [(*row[:3], "B") if index % 9 == 0 else row for index, row in enumerate(made.run)]
    run = evaluate(made.key, own, text=made.texts, measure=measure).runs[0]
    patterns = find_patterns(run)
    assert len(patterns) > 3
    assert [round(each.gain, 9) for each in patterns] == sorted(
        (round(each.gain, 9) for each in patterns), reverse=True
    )
    for pattern in patterns:
        sides = (each.key if each in pattern.judgments else each.run for each in run.judgments())
        mended = [(each.document, *each.spans[0][:2], each.label) for side in sides for each in side]
        after = evaluate(made.key, mended, measure=measure).headline.f1
        assert pattern.gain == pytest.approx(after - run.headline.f1)


def test_a_root_is_credited_with_what_links_to_it(tmp_path):
    def annotations(value):
        return [entity("1", "0,3", "Month", Day="2"), entity("2", "4,6", "Day", Value=value)]

    root, linked = find_patterns(evaluate(*write_pair(tmp_path, annotations("21"), annotations("12"))).runs[0])
    assert (root.title, root.gain, list(root.followers)) == ("Value differs · Day", 1, list(linked.judgments))


def test_words_taken_in_at_an_edge_make_a_group():
    text = "the Alps, the Nile and the Hague, not Paris"
    key = spans(text, "LOC", "Alps", "Nile", "Hague", "Paris")
    run = spans(text, "LOC", "the Alps", "the Nile", "the Hague")
    assert titles(text, key, run) == [("boundary · takes in “the” at the start · LOC", 3), ("missed · LOC", 1)]
    assert titles(text, key, run, "cause") == [("boundary · LOC", 3), ("missed · LOC", 1)]


def test_pieces_of_numbers_make_a_group_whatever_their_labels():
    text = "Ref 891102 of Ana"
    run = [*spans(text, "Year", "89"), *spans(text, "Month", "11"), *spans(text, "Day", "02")]
    key = spans(text, "PER", "Ana")
    assert titles(text, key, key + run) == [("spurious · inside a 6-digit number · Year, Month and Day", 3)]


def test_the_confusion_matrix():
    text = "Ana Bo Cy Di"
    key = [*spans(text, "PER", "Ana", "Bo"), *spans(text, "ORG", "Cy")]
    run = [*spans(text, "PER", "Ana"), *spans(text, "LOC", "Bo", "Di")]
    confusion = label_confusion(evaluate(key, run).runs[0])
    sizes = {pair: len(judgments) for pair, judgments in confusion.cells.items()}
    assert sizes == {("PER", "PER"): 1, ("PER", "LOC"): 1, ("ORG", None): 1, (None, "LOC"): 1}
    assert confusion.labels[0] == "LOC"
