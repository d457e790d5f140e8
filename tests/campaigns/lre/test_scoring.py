"""Submit files, on a case small enough to work out by hand."""

import math
import random

import pytest
from openpyxl import Workbook, load_workbook
from pytest import approx

from offkey import OffkeyError, evaluate

KEY = """\
s1 thai - - - 30
s2 thai - - - 30
s3 tamil - - - 30
s4 chinese.wu - - - 30
s5 french - - - 30
s6 tamil - - - 3
"""
# s2 is missed, s3 and s5 are taken for Thai, and s4 is accepted although its score is negative.
ANSWERS = {
    "Thai": "T 2.5, F -0.5, T 1, F -3, T 0.5, F -2",
    "Tamil": "F -2, F -1, T 3, F -2, F -1, T 2",
    "Chinese": "F -4, F -3, F -2, T -0.25, F -1, F -3",
}
SUBMIT = "".join(
    f"General_LR {target} {condition}-set s{number} {answer}\n"
    for condition in ("closed", "open")
    for target, answers in ANSWERS.items()
    for number, answer in enumerate(answers.split(", "), 1)
)


@pytest.fixture
def files(tmp_path):
    def write(key=KEY, submit=SUBMIT):
        (tmp_path / "eval.key").write_text(key, encoding="utf-8", newline="")
        (tmp_path / "a.submit").write_text(submit, encoding="utf-8", newline="")
        return tmp_path / "eval.key", tmp_path / "a.submit"

    return write


def test_rates_are_averaged_over_languages_and_come_from_decisions(files):
    scores = evaluate(*files()).headline.scores
    assert (scores["pmiss"], scores["pfa"], scores["cavg"]) == approx((1 / 6, 1 / 12, 1 / 8))
    assert scores["min_cavg"] == approx(1 / 24)


def test_out_of_set_segments_take_two_fifths_of_the_false_alarms_weight(files):
    assert evaluate(*files(), condition="open").headline.scores["pfa"] == approx(0.6 / 12 + 0.4 / 3)


def test_one_duration(offkey, files):
    run = offkey("score", *files(), "--duration", 30, "--format", "json").json["runs"][0]
    assert run["headline"]["cavg"] == approx(1 / 6)
    assert run["tables"]["error_rates"]["tamil"] == {"chinese": 0, "tamil": None, "thai": 1, "mean": 0.5}
    assert [group["group"] for group in offkey("score", *files(), "--format", "json").json["runs"][0]["groups"]] == [
        "3 s",
        "30 s",
    ]


def test_scores_of_nought_cost_one_bit(files):
    silent = "".join(line.rsplit(" ", 1)[0] + " 0\n" for line in SUBMIT.splitlines())
    assert evaluate(*files(submit=silent)).headline.scores["cllr_avg"] == approx(1)


def test_each_trial_is_a_judgment(offkey, files):
    judgments = offkey("judgments", *files(), "--format", "json").json["judgments"]
    assert len(judgments) == 15
    wrong = [(each["unit"], each["outcome"], each["code"]) for each in judgments if each["cause"]]
    assert wrong == [("s2", "FN", "miss"), ("s3", "FP", "false alarm")]


def test_a_dialect_test_takes_its_part_of_the_label(files):
    key = "a chinese.mandarin.taiwan\nb chinese.mandarin.mainland\nc chinese.wu\n"
    submit = "".join(
        f"mandarin_dr {target} open_set {name} T 1\n" for target in ("taiwan", "mainland") for name in "abc"
    )
    counts = evaluate(*files(key, submit), test="mandarin_dr", condition="open").headline.counts
    assert (counts.tp, counts.fp, counts.fn) == (2, 4, 0)


def cells(separator, quote=""):
    return lambda text: "".join(
        separator.join(quote + cell + quote for cell in line.split()) + "\n" for line in text.splitlines()
    )


@pytest.mark.parametrize(
    "saved",
    [
        cells("\t"),
        cells(","),
        cells(", ", '"'),
        cells("\t", '"'),
        str.upper,
        lambda text: "\ufeff" + text.replace("\n", " \r\n\r\n").rstrip(),
        lambda text: "# a comment\n" + text.replace(" 30\n", " 30.0\n"),
        lambda text: "Results of 3 May\n\n" + text,
        lambda text: "Site A\nsegment language a b c duration\n" + text,
        lambda text: cells(";")(text).replace("2.5", "2,5").replace("0.5", "0,5").replace("0.25", "0,25"),
        lambda text: text.replace(" - - -", ""),
    ],
)
def test_files_as_people_save_them(files, saved):
    clean = evaluate(*files(), condition="open", duration=30).headline
    result = evaluate(*files(saved(KEY), saved(SUBMIT)), condition="open", duration=30)
    assert result.headline == clean
    assert [problem for problem in result.problems if problem.severity != "note"] == []


@pytest.mark.parametrize(("language", "meant"), [("italian", None), ("tamill", "tamil"), ("hindi", "hindustani.hindi")])
def test_a_language_that_is_nearly_a_target_is_queried(files, language, meant):
    problems = evaluate(*files(KEY.replace("french", language))).problems
    assert [(each.line, each.message.split()[-1]) for each in problems] == [(5, f"{meant}?")] * bool(meant)


def test_a_damaged_first_line_is_not_a_heading(files):
    assert evaluate(*files(KEY.replace("s1 thai", "s1 <b>thai</b>"))).runs[0].incomplete


def test_a_header_of_two_words_is_not_an_out_of_set_segment(files):
    result = evaluate(*files("segid language\n" + KEY.replace(" - - - 30", "").replace(" - - - 3", "")))
    assert len(result.key.units) == 6
    assert [(problem.severity, problem.line) for problem in result.problems] == [("note", 1)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("General_LR Thai closed-set s1 T", "has 5 fields"),
        ("General_LR Thai closed-set s9 T NaN", "“NaN” is not a finite number"),
        ("General_LR Thai closed-set s9 T 1e999", "not a finite number"),
        ("General_LR Thai closed-set s9 yes 1", "neither T nor F"),
        ("General_LR Thai shut s9 T 1", "neither closed-set nor open-set"),
        ("General_LR Welsh closed-set s9 T 1", "“welsh” is not a target"),
        ("Welsh_DR Thai closed-set s9 T 1", "“welsh_dr” is not a test"),
    ],
)
def test_a_faulty_line_is_named_and_the_rest_is_scored(offkey, files, line, cause):
    result = offkey("score", *files(submit=f"{line}\n{SUBMIT}"), "--format", "json")
    run = result.json["runs"][0]
    assert (result.status, run["incomplete"], run["headline"]["cavg"]) == (1, True, approx(1 / 8))
    assert "a.submit:1: " in result.err
    assert cause in result.err


@pytest.mark.parametrize(
    ("key", "submit", "cause"),
    [
        (KEY + "s1 tamil - - - 30\n", SUBMIT, "eval.key:7: Segment s1 is repeated from line 1"),
        (KEY, SUBMIT + "General_LR Thai closed-set S1 F 0\n", "a.submit:37: The thai trial of segment s1 is repeated"),
        (KEY, SUBMIT + "General_LR Thai closed-set s9 F 0\n", "a.submit:37: Segment s9 is unknown"),
        (KEY + "s7 thai - - - 30\n", SUBMIT, "missing 1 segment of the key: s7"),
        (KEY, SUBMIT.replace("General_LR Thai closed-set s4 F -3\n", ""), "thai has no trial on any chinese segment"),
        (KEY, SUBMIT.replace("General_LR Thai open-set s1 T 2.5\n", ""), "s1 has no open-set trial of general_lr"),
    ],
    ids=["repeat in key", "repeat", "unknown", "missing", "pair", "other condition"],
)
def test_checking_a_submission(offkey, files, key, submit, cause):
    key, submit = files(key, submit)
    result = offkey("check", submit, "--key", key)
    assert result.status == 1
    assert cause in result.out


def test_a_segment_that_the_run_lacks_is_missed_at_every_threshold(files):
    result = evaluate(*files(KEY + "s7 chinese - - - 30\n"))
    assert (result.headline.counts.fn, result.headline.scores["min_cavg"]) == (2, approx(1 / 24 + 1 / 12))
    assert "s7" in result.problems[0].message


@pytest.mark.parametrize(
    ("key", "submit", "options", "cause"),
    [
        (SUBMIT, KEY, {}, "Give the key first"),
        (KEY, "", {"task": "lre"}, "no trials"),
        (KEY, SUBMIT, {"duration": 10}, "duration of 10 seconds"),
        (KEY, SUBMIT, {"test": "english_dr"}, "at least two targets"),
        (KEY, SUBMIT.replace("open", "closed"), {"condition": "open"}, "--test general_lr --condition closed"),
        (KEY.replace("s", "x"), SUBMIT, {"task": "lre"}, "None of its segments"),
    ],
    ids=["swapped", "empty", "duration", "test", "condition", "other segments"],
)
def test_what_cannot_be_scored(files, key, submit, options, cause):
    with pytest.raises(OffkeyError, match=cause):
        evaluate(*files(key, submit), **options)


def test_a_key_in_place_of_the_run_is_named_for_what_it_is(files):
    with pytest.raises(OffkeyError, match="a line of a key"):
        evaluate(*files(KEY, KEY), task="lre")


def test_workbooks_are_scored_and_corrected(offkey, files, tmp_path):
    key, run, review = tmp_path / "key.xlsx", tmp_path / "run.xlsx", tmp_path / "r.offkey"
    for path, text in ((key, KEY), (run, SUBMIT)):
        workbook = Workbook()
        for *words, number in map(str.split, text.splitlines()):
            workbook.active.append([*words, float(number)])
        workbook.save(path)
    assert evaluate(key, run).headline == evaluate(*files()).headline
    offkey("review", "new", review, key, run)
    judgments = offkey("judgments", key, run, "--format", "json").json["judgments"]
    offkey("review", "set", review, "run-right", *(j["id"] for j in judgments if j["cause"] and j["unit"] == "s3"))
    offkey("review", "export", review, "key", "-o", tmp_path / "new.xlsx")
    assert list(load_workbook(tmp_path / "new.xlsx").active.values)[2] == ("s3", "thai", "-", "-", "-", 30)


def test_the_minimum_cost_is_that_of_the_best_threshold(files):
    rng = random.Random(1)
    lines = [(line.rsplit(" ", 2)[0], rng.randint(-3, 3)) for line in SUBMIT.splitlines()]
    results = [
        evaluate(
            *files(submit="".join(f"{trial} {'FT'[score >= threshold]} {score}\n" for trial, score in lines)),
            condition="open",
        ).headline.scores
        for threshold in range(-3, 5)
    ]
    assert [each["min_cavg"] for each in results] == approx([min(each["cavg"] for each in results)] * 8)


def test_lower_ranks_better(offkey, files, tmp_path):
    key, run = files()
    (tmp_path / "b.submit").write_text(SUBMIT.replace("s2 F -0.5", "s2 T 0.5"))
    record = offkey("compare", key, run, tmp_path / "b.submit", "--ensemble", "all", "--format", "json").json
    assert (record["statistic"], record["ranking"][0]) == ("cavg", "b.submit")
    assert (record["pairs"][0]["fixed"], record["pairs"][0]["broken"]) == (1, 0)
    assert [each["headline"]["cavg"] for each in record["runs"]] == approx([1 / 8, 1 / 24, 1 / 8])


@pytest.mark.parametrize("condition", ["closed", "open"])
@pytest.mark.parametrize("seed", range(4))
def test_the_what_if_score_is_that_against_the_corrected_key(offkey, files, tmp_path, condition, seed):
    # These have no verdicts, so none takes a language out of the key.
    more = "".join(f"x{n} {name} - - - 3\n" for n, name in enumerate(("thai", "tamil", "chinese", "french")))
    answers = "".join(f"General_LR {name} {condition}-set x{n} F -1\n" for name in ANSWERS for n in range(4))
    key, run = files(("# kept\n" + KEY + more).replace("\n", "\r\n"), SUBMIT + answers)
    given, review, rng = [key, run, "--condition", condition], tmp_path / "r.offkey", random.Random(seed)
    offkey("review", "new", review, *given)
    for judgment in offkey("judgments", *given, "--format", "json").json["judgments"]:
        if judgment["cause"] and judgment["unit"][0] == "s":
            verdict = "run-right" if judgment["unit"] == "s3" else rng.choice(["key-right", "run-right", "neither"])
            answer = ["--field", f"language={rng.choice(['chinese', 'out-of-set'])}"] * (verdict == "neither")
            assert offkey("review", "set", review, verdict, judgment["id"], *answer).status == 0
    assert offkey("review", "export", review, "key", "-o", tmp_path / "new.key").status == 0
    written = (tmp_path / "new.key").read_bytes()
    assert written.startswith(b"# kept\r\ns1 thai - - - 30\r\n")
    assert b"\ns3 thai - - - 30\r\n" in written
    what_if = offkey("review", "show", review, "--format", "json").json["runs"][0]["what_if"]
    assert what_if["cavg"] == approx(evaluate(tmp_path / "new.key", run, condition=condition).headline.scores["cavg"])


def test_damage_gives_a_message_or_a_finite_cost(offkey, files):
    rng = random.Random(0)
    for _ in range(120):
        sides = [KEY.replace("\n", " \n ").split(" "), SUBMIT.replace("\n", " \n ").split(" ")]
        for words in rng.choices(sides, k=3):
            odd = rng.choice(["", "\n", "nan", "-1e308", '"', ";", ",", "#", "²", "\0", rng.choice(words)])
            words[rng.randrange(len(words))] = odd
        result = offkey("score", *files(*map(" ".join, sides)), "--condition", "open", "--format", "json")
        assert (result.status == 0) == ("error: " not in result.err)
        assert result.status == 2 or math.isfinite(result.json["runs"][0]["headline"]["cavg"])
