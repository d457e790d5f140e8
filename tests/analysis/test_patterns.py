import pytest

from offkey import evaluate
from offkey.analysis.causes import as_text
from offkey.analysis.confusion import label_confusion
from offkey.analysis.patterns import find_patterns
from offkey.campaigns.loading import load
from offkey_gui.samples import samples
from tests.support.anafora import entity, relation, write_pair
from tests.support.damage import corpus

NEVER = "the run never gets these words right"


def spans(text, label, *words):
    return [("doc", text.index(word), text.index(word) + len(word), label) for word in words]


def titles(text, key, run, by="wording"):
    patterns = find_patterns(evaluate(key, run, text={"doc": text}).runs[0], by)
    return [(pattern.title, len(pattern.judgments)) for pattern in patterns]


@pytest.mark.parametrize("name", samples())
@pytest.mark.parametrize("by", ["wording", "kind", "label", "cause"])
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
    assert (root.title, root.gain, list(root.followers)) == (
        "property · Day · Value differs",
        1,
        list(linked.judgments),
    )


def test_words_taken_in_at_an_edge_make_a_group():
    text = "the Alps, the Nile and the Hague, not Paris"
    key = spans(text, "LOC", "Alps", "Nile", "Hague", "Paris")
    run = spans(text, "LOC", "the Alps", "the Nile", "the Hague")
    assert titles(text, key, run) == [
        ("boundary · LOC · too long at the start, by “the”", 3),
        (f"missed · LOC · 1 word: {NEVER}", 1),
    ]
    assert titles(text, key, run, "cause") == [("boundary · LOC", 3), ("missed · LOC", 1)]


def test_pieces_of_numbers_make_a_group_whatever_their_labels():
    text = "Ref 891102 of Ana"
    run = [*spans(text, "Year", "89"), *spans(text, "Month", "11"), *spans(text, "Day", "02")]
    key = spans(text, "PER", "Ana")
    assert titles(text, key, key + run) == [("spurious · Year, Month and Day · inside a 6-digit number", 3)]


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("a b c", "too long at the start"),
        ("b c d", "too long at the end"),
        ("a b c d", "too long at both ends"),
        ("c", "too short at the start"),
        ("b", "too short at the end"),
        ("a b", "shifted towards the start"),
        ("c d", "shifted towards the end"),
    ],
)
def test_a_boundary_says_how_and_where(words, kind):
    text = "a b c d"
    assert titles(text, spans(text, "X", "b c"), spans(text, "X", words)) == [(f"boundary · X · {kind}", 1)]


def test_merges_and_splits_are_named_and_keep_their_scores():
    text = "fever and cough"
    parts, whole = spans(text, "S", "fever", "cough"), spans(text, "S", text)
    assert titles(text, parts, whole) == [("merged · S · 2 of the key's spans in one", 2)]
    assert titles(text, whole, parts) == [("split · S · 2 of the run's spans in one", 2)]
    run = evaluate(parts, whole, text={"doc": text}).runs[0]
    (lone,) = (each for each in run.judgments() if not each.run)
    assert (lone.cause, lone.reason, run.headline.counts[:4]) == (
        "missed",
        "merged into a longer span of the run",
        (2, 1, 0, 0),
    )
    assert "The run's S “fever and cough” merges the key's S “fever” and S “cough”." in as_text(run, lone)


def test_nested_spans_are_no_merge():
    text = "Bank of Peru too"
    found = titles(text, spans(text, "X", "Bank of Peru", "Peru"), spans(text, "X", text), "cause")
    assert sorted(found) == [("boundary · X", 1), ("missed · X", 1)]


def test_misses_and_false_alarms_divide_by_what_else_became_of_their_words():
    text = "Ana ANA ana Bo Cy Di"
    key, run = spans(text, "P", "Ana", "ANA", "Bo"), spans(text, "P", "Ana", "ana", "Cy Di")
    assert {title for title, _ in titles(text, key, run)} == {
        "missed · P · the run gets these words right elsewhere",
        f"missed · P · 1 word: {NEVER}",
        "spurious · P · the key marks these words elsewhere",
        "spurious · P · 2 or 3 words: the key never marks these words",
    }


def test_links_divide_by_relation_direction_ends_and_distance(tmp_path):
    text = "Mr. Li ran and fell. He rose. He left."
    events = [
        entity(name, f"{text.index(name)},{text.index(name) + len(name)}", "E")
        for name in ("ran", "fell", "rose", "left")
    ]

    def links(*triples):
        return [relation(f"r{n}", "L", Source=a, Type=kind, Target=b) for n, (a, kind, b) in enumerate(triples)]

    key = links(("ran", "BEFORE", "fell"), ("rose", "AFTER", "fell"), ("ran", "BEFORE", "left"))
    run = evaluate(*write_pair(tmp_path, events + key, events + links(("fell", "BEFORE", "ran")), text)).runs[0]
    assert {each.title for each in find_patterns(run)} == {
        "direction · BEFORE · E to a later E in the same sentence",
        "missed · AFTER · E to an earlier E one sentence apart",
        "missed · BEFORE · E to a later E two or more sentences apart",
    }
    assert set(label_confusion(run).labels) == {"E", "BEFORE", "AFTER"}


def test_the_command_gives_the_finest_groups(offkey):
    inputs = samples()["anafora"].inputs
    records = offkey("patterns", inputs.key, *inputs.runs, "--format", "json").json["patterns"]
    expected = find_patterns(load(inputs).runs[0])
    assert [(each["cause"], each["wording"], each["count"], each["gain"]) for each in records] == [
        (each.cause, each.wording, len(each.judgments), each.gain) for each in expected
    ]


def test_the_confusion_matrix():
    text = "Ana Bo Cy Di"
    key = [*spans(text, "PER", "Ana", "Bo"), *spans(text, "ORG", "Cy")]
    run = [*spans(text, "PER", "Ana"), *spans(text, "LOC", "Bo", "Di")]
    confusion = label_confusion(evaluate(key, run).runs[0])
    sizes = {pair: len(judgments) for pair, judgments in confusion.cells.items()}
    assert sizes == {("PER", "PER"): 1, ("PER", "LOC"): 1, ("ORG", None): 1, (None, "LOC"): 1}
    assert confusion.labels[0] == "LOC"
