"""Reading, matching and joining PPLRE relations."""

import itertools
import random
import shutil

import pytest
from pytest import approx

from offkey import OffkeyError, evaluate
from offkey.formats.pplre.abstracts import Abstract
from offkey.measures.relations import resemblances, strictest_match
from offkey.model import Annotation
from offkey.model.schemes.pplre import name_matches
from offkey_resources import SAMPLES

SAMPLE = SAMPLES / "pplre"
KEY, PL, PO = SAMPLE / "OPL.test.tab", SAMPLE / "parser/parser.PL.tab", SAMPLE / "parser/parser.PO.tab"


def counts(*files, **options):
    found = evaluate(*files, **options).headline.counts
    return found.tp, found.fp, found.fn, found.extra["TN"]


def written(path, text):
    path.write_text(text, encoding="utf-8", newline="")
    return path


def predictions(path, *rows):
    return written(path, "".join(f"p{number}\t{row.replace('|', chr(9))}\n" for number, row in enumerate(rows, 1)))


def outcomes(run, **options):
    judgments = evaluate(KEY, run, **options).runs[0].judgments()
    return {
        each.id: judgment.code or judgment.outcome for judgment in judgments for each in judgment.key + judgment.run
    }


@pytest.mark.parametrize(
    ("predicted", "cell", "partial", "full"),
    [
        ("qorase", "QORase", True, True),
        ("Zn-binding protein", '"Zn_Binding protein, ZelQ “', True, True),
        ("membrane", "inner membrane", True, False),
        ("the inner membrane", "inner membrane", True, False),
        ("outer membrane", "inner membrane", False, False),
        ("SopZ", "SopZ2", False, False),
        ("PLC, lipase", "lipase, PLC", True, False),
        ("E. coli", "Escherichia coli", False, False),
        ("re\u0301gion", "région", True, True),
        ("--", "--", False, False),
    ],
)
def test_names(predicted, cell, partial, full):
    assert [name_matches(predicted, cell, full=each) for each in (False, True)] == [partial, full]


def test_only_an_organism_may_be_abbreviated():
    pairs = [
        ("E. coli", "Escherichia coli"),
        ("Escherichia coli", "E. coli"),
        ("B. coli", "E. coli"),
        ("E. coli", "E. x"),
    ]
    assert [name_matches(*pair, full=False, is_organism=True) for pair in pairs] == [True, True, False, False]


def test_the_index_finds_every_pair_that_matches():
    rng = random.Random(0)

    def side(joiners):
        names = (rng.choice(joiners).join(rng.choices("abcde", k=rng.randint(0, 3))) for _ in range(12))
        return [
            Annotation("1", "PL", fields=(("protein", name), ("location", "x"), ("sentence", "0"))) for name in names
        ]

    for _ in range(50):
        key, run = side(" ,"), side(" ")
        alike = resemblances(key, run)
        assert [[*alike[one]] for one in run] == [[each for each in key if strictest_match(one, each)] for one in run]


@pytest.mark.parametrize(("method", "expected"), [*enumerate([(9, 3, 2, 3), (8, 4, 3, 3), (6, 6, 5, 3), (5, 7, 6, 3)])])
def test_the_join_under_each_method(method, expected):
    assert counts(KEY, PL, with_=PO, method=method) == expected
    assert counts(KEY, PO, with_=PL, method=method) == expected
    assert counts(KEY, PL.parent, method=method) == expected


def test_a_triple_is_as_confident_as_its_weaker_half():
    run = evaluate(KEY, PL, with_=PO).runs[0]
    assert next(each.confidence for each in run.side.annotations() if each.id == "l05+o05") == -104.6
    assert [problem.message.endswith(": l09.") for problem in run.problems] == [True]


def test_a_near_match_says_what_differs(tmp_path):
    rows = ["TavA|201|1|outer membrane|201|1|1", "RobS|204|0|wall|204|0|1", "FelD|207|0|wall|207|0|1"]
    judgments = evaluate(KEY, predictions(tmp_path / "a.PL", *rows), method=3).runs[0].judgments()
    reasons = {judgment.first.id: judgment.reason for judgment in judgments}
    assert [(reasons[ours], reasons[theirs]) for ours, theirs in (("p1", "t01"), ("p2", "t09"), ("p3", "t16"))] == [
        ("the sentence differs",) * 2,
        ("a name matches only in part",) * 2,
        ("the sentence differs, and a name matches only in part",) * 2,
    ]


def test_a_join_past_the_limit_is_refused(tmp_path):
    rows = [f"TavA|201|0|name{number}|201|0|1" for number in range(1_001)]
    with pytest.raises(OffkeyError, match="more than 1,000,000 relations"):
        evaluate(KEY, predictions(tmp_path / "a.PL", *rows), with_=predictions(tmp_path / "a.PO", *rows))


def test_a_prediction_on_the_threshold_is_dropped(offkey):
    kept = [
        offkey("score", KEY, PL, "--threshold", threshold, "--format", "json").json["runs"][0]["headline"]["run"]
        for threshold in (-35.8, -35.81, 0)
    ]
    assert kept == [1, 2, 0]


def test_repeats_duplicates_and_negative_examples(tmp_path):
    run = predictions(
        tmp_path / "a.PL",
        "DulP|203|2|inner membrane|203|2|1",
        "dulp|203|2|Inner-membrane|203|2|3",
        "lipoprotein|203|2|inner membrane|203|2|2",
        "lipoprotein|203|0|outer membrane|203|0|2",
        "TavA|201|0|outer membrane|202|0|2",
        "TavA|999|0|outer membrane|999|0|2",
    )
    found = outcomes(run)
    assert [found.get(f"p{number}") for number in range(1, 7)] == [None, "TP", "DUP", "FP", "FP", "FP"]
    assert (found["t07"], found["t06"], counts(KEY, run)) == ("HIT", "TN", (1, 3, 10, 4))


def test_one_prediction_earns_both_locations_of_a_protein(tmp_path):
    run = predictions(tmp_path / "a.PO", "RobS|204|0|S. mutans|204|0|1")
    assert [counts(KEY, run, method=method)[:2] for method in range(4)] == [(2, 0), (1, 0), (0, 1), (0, 1)]


def test_a_greek_letter_joins_across_files():
    assert outcomes(SAMPLE / "cooccurrence")["t12"] == "TP"


def test_names_are_found_in_their_sentences(tmp_path):
    run = evaluate(KEY, predictions(tmp_path / "a.PO", "NuvX|206|1|Rhizobium etli|206|0|1")).runs[0]

    def marked(annotation):
        return [run.text(annotation.document)[start:end] for start, end, _ in annotation.spans]

    assert marked(run.key.units["201"][2]) == ["C. crescentus", "TavB"]
    assert marked(run.side.units["206"][0]) == ["Rhizobium etli", "Its location was not tested."]


def test_scores_and_ids_do_not_depend_on_the_text(tmp_path):
    runs = [evaluate(key, PL).runs[0] for key in (KEY, shutil.copy(KEY, tmp_path))]
    assert [bool(run.text("201")) for run in runs] == [True, False]
    with_text, without = ({run.id_of(each): each.outcome for each in run.judgments()} for run in runs)
    assert with_text == without


@pytest.mark.parametrize(
    ("name", "relation"),
    [("OPL.PO.tab", "PO"), ("PPLRE_PL_v2", "PL"), ("outPO.txt", "PO"), ("OPL", None), ("pl", None)],
)
def test_the_file_name_tells_the_relation(tmp_path, name, relation):
    run = shutil.copy(PL, tmp_path / name)
    if relation is None:
        with pytest.raises(OffkeyError, match="--relation"):
            evaluate(KEY, run)
    assert next(evaluate(KEY, run, relation=None if relation else "PO").key.annotations()).label == (relation or "PO")


def as_csv(text, separator):
    rows = ([cell.strip('"') for cell in line.split("\t")] for line in text.splitlines())
    return "".join(separator.join(f'"{cell}"' for cell in row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n").rstrip(),
        lambda text: "Version 1.3\n\n" + text.replace("\t", " \t "),
        lambda text: as_csv(text, ","),
        lambda text: as_csv(text, "\t"),
        lambda text: text.replace("TavA\t201", "ＴａｖＡ\t2.01E+02"),
        lambda text: as_csv(text.replace(".", ","), ";"),
        lambda text: text.replace("\t201\t0\t", "\t201.0\t0.0\t").replace("PSID\tSENTENCE_ID", "psid \tSentence id"),
        lambda text: text.replace('"\t', " “\t"),
    ],
)
def test_files_as_people_save_them(tmp_path, saved):
    files = [written(tmp_path / path.name, saved(path.read_text(encoding="utf-8"))) for path in (KEY, PL)]
    assert counts(*files) == counts(KEY, PL)
    assert evaluate(*files).problems == []


@pytest.mark.parametrize(
    "header",
    [
        "id|protein|PSID|sentence|location|PSID|sentence|confidence",
        "TUPLE_ID|PROTEIN|PROTEIN_PSID|PROTEIN_SENTENCE_ID|LOCATION|LOCATION_PSID|LOCATION_SENTENCE_ID|SCORE",
    ],
)
def test_predictions_may_have_a_header(tmp_path, header):
    run = written(tmp_path / "a.PL", header.replace("|", "\t") + "\n" + PL.read_text(encoding="utf-8"))
    assert evaluate(KEY, run).problems == []
    assert counts(KEY, run) == counts(KEY, PL)


def test_a_key_with_other_headers_and_no_labels(tmp_path):
    key = written(tmp_path / "key.tsv", "doc\tline\twhat\twhere\n201\t0\tTavA\touter membrane\n")
    with pytest.raises(OffkeyError, match="--key-columns"):
        evaluate(key, PL)
    assert counts(key, PL, key_columns="psid=doc,sentence=line,protein=what,location=where") == (1, 12, 0, 0)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("TavA|201|0|cytoplasm|201|0|high", "“high”"),
        ("TavA|201|0|cytoplasm|201|0|nan", "“nan”"),
        ("TavA|201|first|cytoplasm|201|0|1", "“first” is not a whole number"),
        ("TavA||0|cytoplasm|201|0|1", "PSID is empty"),
        ("TavA|201|0", "has 4 cells"),
        ("TavA|201|0|outer|membrane|201|0|1", "has 9 cells"),
    ],
)
def test_a_faulty_row_is_named_and_the_rest_is_scored(offkey, tmp_path, row, cause):
    run = written(tmp_path / "a.PL", PL.read_text(encoding="utf-8") + "x\t" + row.replace("|", "\t"))
    result = offkey("score", KEY, run)
    assert (result.status, counts(KEY, run)) == (1, counts(KEY, PL))
    assert "a.PL:14: " in result.err
    assert cause in result.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["score", PL, KEY], "Give the key first"),
        (["score", KEY, PL, "--with", PL], "are both PL"),
        (["score", KEY, KEY], "This is a key"),
        (["score", KEY, PL, PO], "different relations"),
        (["as", "ternary_eva", PO, PL, KEY, 0, 1], "wrong way round"),
        (["as", "binary_eva", PL, KEY], "<threshold> <eva_method#>"),
        (["as", "binary_eva", PL, KEY, 0, 4], "one of 0, 1, 2, 3"),
    ],
)
def test_what_cannot_be_scored(offkey, arguments, cause):
    result = offkey(*arguments)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


def test_the_report(offkey):
    header, *rows = (line.split("\t") for line in offkey("as", "binary_eva", PL, KEY, -100, 1).out.splitlines())
    assert header[:3] == ["P.PROTEIN", "P.LOCATION", "P.CONFIDENCE"]
    assert [outcome for outcome, _ in itertools.groupby(row[-2] for row in rows)] == ["TP", "FN", "FP"]
    assert rows[0] == ["TavA", "outer membrane", "-31.2", "t01", "201", "0", "TavA", "outer membrane", "TP", "TP"]
    assert ["", "", "", "t16", "207", "1", "FelD", "cell wall", "FN", "TP"] in rows
    assert ["FelD", "cell wall", "-69.2", "", "207", "0", "", "", "FP", "TP"] in rows


def test_an_ensemble_counts_votes_by_tokens(offkey, tmp_path):
    one = predictions(tmp_path / "a.PL", "TavA|201|0|outer membrane|201|0|1", "RobS|204|0|cell wall|204|0|1")
    other = predictions(tmp_path / "b.PL", "tava|201|0|outer-membrane|201|0|-5")
    runs = offkey("compare", KEY, one, other, "--ensemble", "all", "--format", "json").json["runs"]
    assert [(run["headline"]["run_hits"], run["headline"]["run"]) for run in runs] == [(2, 2), (1, 1), (1, 1)]


@pytest.mark.parametrize("run", [PL, PO, SAMPLE / "cooccurrence"], ids=["PL", "PO", "OPL"])
@pytest.mark.parametrize("verdicts", [["run-right"], ["key-right", "run-right", "both", "neither"]], ids=["all", "mix"])
def test_the_what_if_score_is_that_against_the_corrected_key(offkey, tmp_path, run, verdicts):
    review, rng = tmp_path / "r.offkey", random.Random(0)
    offkey("review", "new", review, KEY, run)
    for judgment in offkey("judgments", KEY, run, "--format", "json").json["judgments"]:
        assert offkey("review", "set", review, rng.choice(verdicts), judgment["id"]).status == 0
    assert offkey("review", "export", review, "key", "-o", tmp_path / "new.tab").status == 0
    what_if = offkey("review", "show", review, "--format", "json").json["runs"][0]["what_if"]
    result = evaluate(tmp_path / "new.tab", run)
    assert (what_if["f1"], what_if["accuracy"]) == approx((result.headline.f1, result.headline.scores["accuracy"]))
    assert (what_if["f1"] == 1) == (verdicts == ["run-right"])
    ids = [example.id for example in result.key.annotations()]
    assert len(set(ids)) == len(ids) >= 16


def test_agreeing_with_a_true_negative_changes_nothing(offkey, tmp_path):
    review = tmp_path / "r.offkey"
    offkey("review", "new", review, KEY, PL)
    judgments = offkey("judgments", KEY, PL, "--format", "json").json["judgments"]
    offkey("review", "set", review, "run-right", *(each["id"] for each in judgments if each["outcome"] == "TN"))
    assert offkey("review", "show", review, "--format", "json").json["runs"][0]["what_if"]["key"] == 11


def test_damage_gives_a_message(offkey, tmp_path):
    rng = random.Random(0)
    originals = [path.read_text(encoding="utf-8") for path in (KEY, PL, PO, SAMPLE / "sentences.tab")]
    for _ in range(80):
        texts = [text.split("\t") for text in originals]
        for cells in rng.choices(texts, k=4):
            odd = rng.choice(["", "\n", "\t", "nan", "-1", "9" * 5000, '"', ",", "²", "\0", rng.choice(cells)])
            cells[rng.randrange(len(cells))] = odd
        names = ("key.tab", "a.PL", "a.PO", "sentences.tab")
        key, one, other, _ = (
            written(tmp_path / name, "\t".join(text)) for name, text in zip(names, texts, strict=True)
        )
        result = offkey("as", "ternary_eva", one, other, key, -200, rng.randrange(4))
        assert (result.status == 0) == ("error: " not in result.err)


@pytest.mark.parametrize(
    ("sentence", "found"),
    [
        ("An outer ring, and the Outer-Membrane.", "Outer-Membrane"),
        ("Its outer (membrane) lies by an outer membrane.", "outer (membrane"),
        ("Thé router membrane or OUTER membrane", "OUTER membrane"),
        ("A router membrane.", "A router membrane."),
    ],
)
def test_a_name_is_found_by_whole_tokens(sentence, found):
    abstract = Abstract({0: "outer membrane", 1: sentence})
    ((start, end, _),) = abstract.find([("outer", "membrane")], [1])
    assert abstract.text[start:end] == found


def test_a_damaged_psid_is_pointed_out(tmp_path):
    header, first, *rest = KEY.read_text("utf-8").splitlines()
    cells = first.split("\t")
    cells[header.split("\t").index("PSID")] = "#REF!"
    key = written(tmp_path / "key.tab", "\n".join([header, "\t".join(cells), *rest]))
    assert [each.line for each in evaluate(key, PL).problems if "“#REF!” is not a number" in each.message] == [2]
