"""Adjudicating in the window, by keys and clicks."""

import shutil

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

from offkey.review.review_file import ReviewFile
from tests.review.faults import disk_full
from tests.support.anafora import entity, write_pair
from tests.support.driver import Driver

NAMES = {"1": "key-right", "2": "run-right", "3": "both", "4": "neither", "U": "unsure"}


@pytest.fixture
def reopen(ui):
    """Closes the window, and gives a new one."""
    drivers = [ui]

    def again(close=True):
        if close:
            drivers[-1].window.close()
        drivers.append(Driver())
        return drivers[-1]

    yield again
    for driver in drivers[1:]:
        driver.close()


@pytest.fixture
def answer_with(monkeypatch):
    def answer(path):
        for name in ("getSaveFileName", "getOpenFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *arguments, **keywords: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *arguments, **keywords: ([str(path)], ""))

    return answer


def verdicts(ui):
    run = ui.state.run
    return {run.id_of(each): verdict for each in run.judgments() if (verdict := ui.window.state.verdict_of(each))}


def here(ui):
    return ui.state.run.id_of(ui.state.place.judgment)


def go(ui, started, name):
    ui.state.select(next(each for each in ui.state.run.judgments() if ui.state.run.id_of(each) == started.ids[name]))
    ui.settle()


def account(ui):
    return ui.find("The verdict").toPlainText()


def many_differences(folder):
    for name in ("a", "b", "c"):
        key, run = ([entity(f"e{n}", f"{n * 5},{n * 5 + end}", "Word") for n in range(10)] for end in (4, 3))
        pair = write_pair(folder, key, run, "word " * 10, name)
    return pair


@pytest.mark.parametrize("is_named", [False, True])
def test_twenty_differences_by_keyboard_are_there_after_reopening(ui, reopen, answer_with, tmp_path, is_named):
    paths = many_differences(tmp_path)
    ui.open(*paths)
    given = {}
    for number, key in enumerate("1234U" * 4):
        given[here(ui)] = NAMES[key]
        ui.press(key, *["Return"] * (key == "4"))
        if number == 7 and is_named:
            answer_with(tmp_path / "mine")
            ui.press("Ctrl+S")
            paths = [tmp_path / "mine.offkey"]
    place, what_if = here(ui), ui.find("What-if score").text()
    assert len(given) == 20
    assert (ui.state.place.document, what_if) == ("c", "What if 0.143")

    later = reopen().open(*paths)
    assert (here(later), verdicts(later), later.find("What-if score").text()) == (place, given, what_if)
    assert later.find("Progress of the review").text() == "20 of 30 decided"
    later.press("Ctrl+Z")
    assert (here(later), verdicts(later)) == (list(given)[-1], dict(list(given.items())[:-1]))


def test_a_verdict_is_on_disk_before_the_window_moves_on(ui, work, home):
    ui.open(work.key, work.run)
    assert not (home / "data").exists()
    counts = []

    def count_on_disk():
        with ReviewFile(next(home.glob("data/reviews/*.offkey"))) as review:
            counts.append(len(review.current()))

    ui.state.moved.connect(count_on_disk)
    ui.press("1", "2")
    assert counts == [1, 2]


def test_naming_a_draft_moves_it_and_it_is_offered_with_its_files(ui, reopen, answer_with, work, home):
    ui.open(work.key, work.run).press("1")
    answer_with(work.review)
    ui.press("Ctrl+S")
    assert list(home.glob("data/reviews/*")) == []
    later = reopen().open(work.key, work.run)
    assert verdicts(later) == {}
    later.click("Continue it")
    assert list(verdicts(later).values()) == ["key-right"]


def test_saving_never_replaces_a_file(ui, answer_with, started):
    before = started.review.read_bytes()
    ui.open(started.key, started.run).press("1")
    answer_with(started.review)
    ui.press("Ctrl+S")
    assert "already a file of this name" in ui.notices
    assert (started.review.read_bytes(), len(verdicts(ui))) == (before, 1)


def test_the_what_if_score_stands_beside_the_official_one(ui, offkey, started):
    ui.open(started.review).press("2", "2")
    what_if = offkey("score", started.key, started.run, "--review", started.review, "--format", "json").json["runs"][0]
    assert ui.find("What-if score").text() == f"What if {what_if['what_if']['f1']:.3f}" != "What if 0.617"
    assert ui.find("F1 0.617")


def test_consequences_come_first_and_a_root_settles_its_dependants(ui, started):
    go(ui.open(started.review), started, "Number six")
    assert "re-points the key's link from Period “months”" in account(ui)
    assert "also settles Last “past” and Period “months”" in account(ui)
    ui.press("2")
    assert here(ui) == started.ids["Season-Of-Year spring"]
    ui.press("P")
    assert account(ui) == "Run right, through Number “six”"


def test_undo_redo_and_withdrawing(ui, started):
    first = here(ui.open(started.review))
    ui.press("1", "P", "2")
    for key, verdict in (("Ctrl+Z", "key-right"), ("Ctrl+Z", None), ("Ctrl+Y", "key-right"), ("0", None)):
        ui.press(key)
        assert (here(ui), verdicts(ui).get(first)) == (first, verdict)


def test_a_note_is_kept_however_the_field_is_left(ui, reopen, started):
    ui.open(started.review).press("C")
    ui.type("see <b>rule 12</b>")
    ui.press("Return", "2", "C")
    ui.type("typed, then clicked")
    ui.click("Both")
    ui.press("C")
    ui.type("typed, then closed")
    reopen()
    assert [(each["verdict"], each["note"]) for each in started.shown()["verdicts"]] == [
        ("run-right", "see <b>rule 12</b>"),
        ("both", "typed, then clicked"),
        ("unsure", "typed, then closed"),
    ]


def corrected_key(offkey, started):
    assert offkey("review", "export", started.review, "key", "-o", started.folder / "out").status == 0
    judged = offkey("judgments", started.folder / "out", started.run, "--format", "json").json["judgments"]
    return [each["key"] for each in judged if each["key"]]


def test_neither_takes_a_selection_a_label_and_a_field(ui, offkey, started):
    go(ui.open(started.review), started, "Season-Of-Year spring")
    ui.find("Source text").select(280, 290)
    ui.press("4")
    assert ui.find("Right span").text() == "280–290"
    ui.find("Source text").select(274, 290)
    ui.fill("Right label", "Season")
    ui.fill("Type", "Vernal")
    ui.click("Record the Correction")
    assert "The Season has a type that the key does not use" in ui.find("What is wrong").text()
    ui.click("Record It Anyway")
    (season,) = (each for each in corrected_key(offkey, started) if each["label"] == "Season")
    assert (season["text"], season["fields"]) == ("until the spring", {"Type": "Vernal"})
    ui.press("1")
    assert len(verdicts(ui)) == 2


def test_a_bad_correction_is_explained_and_escape_records_nothing(ui, started):
    ui.open(started.review).press("4")
    ui.fill("Right span", "9000-9001")
    ui.press("Return")
    assert "runs past the end of the text" in ui.find("What is wrong").text()
    ui.press("Escape")
    assert verdicts(ui) == {}
    assert QApplication.focusWidget() is ui.find("Judgments")


def test_adding_what_both_missed_and_marking_a_hit_wrong(ui, offkey, started):
    go(ui.open(started.review), started, "Number three")
    ui.press("4")
    ui.click("Remove from the Key")
    ui.find("Source text").select(0, 7)
    ui.press("M")
    ui.type("Event")
    ui.press("Return")
    texts = [each["text"] for each in corrected_key(offkey, started)]
    assert "HARBOUR" in texts
    assert "three" not in texts
    for title, is_drawn in (("Key: gold, as amended", True), ("Key: gold", False)):
        ui.press("K")
        drawn = ui.find("Source text").scene.columns[0]
        assert ui.find("F1 0.617")
        assert (drawn.title, bool(drawn.between(0, 7))) == (title, is_drawn)
    ui.tab("Review")
    ui.click_link("The review", "Withdraw")
    assert list(started.verdicts().values()) == ["neither"]


def test_the_filter_by_verdict_is_a_queue(ui, reopen, started):
    started.decide("unsure", "Month-Of-Year may", "Part-Of-Day night")
    ui.open(started.review).choose("Verdict", "Unsure")
    ui.press("W")
    assert [row["Verdict"] for row in ui.cells()] == ["unsure", "unsure"]
    ui.press("1")
    assert here(ui) == started.ids["Part-Of-Day night"]
    assert [row["Statement"].split()[0] for row in reopen().open(started.review).cells()] == ["Part-Of-Day"]


def test_one_verdict_for_a_group_is_one_step(ui, started):
    started.decide("unsure", "Two-Digit-Year 24")
    ui.open(started.review)
    spurious = [each for each in ui.state.run.judgments() if each.cause == "spurious"]
    ui.window.verdict_asked.emit("Spurious", spurious)
    ui.settle()
    ui.press("1")
    assert sorted(verdicts(ui).values()) == ["key-right"] * 6 + ["unsure"]
    ui.window.activateWindow()
    ui.settle()
    ui.press("Ctrl+Z")
    assert list(verdicts(ui).values()) == ["unsure"]
    ui.press("W", "G", "Tab")
    ui.press("Space", "2")
    assert list(verdicts(ui).values()) == ["run-right"] * 24
    assert ui.find("What-if score").text() == "What if 1.000"


def test_a_merged_review_opens_at_its_conflicts(ui, offkey, started):
    theirs = shutil.copy(started.review, started.folder / "theirs.offkey")
    names = "Month-Of-Year may", "Part-Of-Day night"
    started.decide("key-right", *names, flags=["--by", "Ann"])
    started.decide(
        "neither", *names, review=theirs, flags=["--by", "Bo", "--label", "Modal", "--anyway", "--note", "a verb"]
    )
    offkey("review", "merge", started.review, theirs, "-o", started.folder / "both.offkey")
    ui.open(started.folder / "both.offkey")
    assert [row["Verdict"] for row in ui.cells()] == ["conflict"] * 2
    assert all(words in account(ui) for words in ("Key right by Ann", "Neither: Modal by Bo", "“a verb”"))
    ui.click_link("The verdict", "Neither")
    ui.press("2")
    assert list(verdicts(ui).values()) == ["neither", "run-right"]
    assert ui.window.statusBar().currentMessage() == "No conflict is left."


def test_exporting_importing_and_merging_from_the_menu(ui, answer_with, started):
    theirs = shutil.copy(started.review, started.folder / "theirs.offkey")
    started.decide("key-right", "Two-Digit-Year 24", review=theirs)
    ui.open(started.review).press("2")
    answer_with(started.folder / "requests")
    ui.menu("Export Requests Without Text")
    assert "Wrote 1 request" in ui.notices
    assert "HARBOUR" not in (started.folder / "requests").read_text(encoding="utf-8")
    answer_with(table := started.folder / "table.csv")
    ui.menu("Export a Table to Fill In")
    table.write_text(f"id,verdict\n{started.ids['Part-Of-Day night']},both\nnonsense,both\n", encoding="utf-8")
    ui.menu("Import a Filled-In Table or a Reply")
    assert "Imported 1 verdict.\nError: table.csv:3: No judgment" in ui.notices
    answer_with(theirs)
    for _ in range(2):
        ui.menu("Merge Other Reviews In")
        assert list(verdicts(ui).values()) == ["conflict", "both"]
        ui.press("Ctrl+Z")
        assert "conflict" not in verdicts(ui).values()


def test_verdicts_follow_a_run_that_changes_on_disk(ui, started):
    ui.open(started.review).press("3", "1")
    file = next(started.run.glob("harbour-notice/*.xml"))
    file.write_text(file.read_text(encoding="utf-8").replace("15,17", "14,17"), encoding="utf-8")
    ui.press("F5")
    assert list(verdicts(ui).values()) == ["key-right"]
    assert "Its run has changed" in ui.notices
    ui.click("List them")
    assert "No longer applying (1)\nTwo-Digit-Year 15–17" in ui.find("The review").toPlainText()


def test_moved_inputs_are_located(ui, started, tmp_path):
    started.decide("both", "Part-Of-Day night")
    moved = started.run.rename(tmp_path / "renamed")
    ui.open(started.review)
    assert "Its run is no longer at" in ui.notices
    ui.click("Locate the inputs…")
    ui.fill("Where the run is", str(moved))
    ui.click("Use These")
    assert list(verdicts(ui).values()) == list(started.verdicts().values()) == ["both"]


def test_a_second_window_reads_but_does_not_write(ui, reopen, started):
    ui.open(started.review).press("1")
    second = reopen(close=False).open(started.review)
    assert "open in another window" in second.notices
    second.press("N")
    place = here(second)
    second.press("2")
    assert (here(second), list(verdicts(second).values())) == (place, ["key-right"])
    ui.window.close()
    second.press("2")
    assert (second.notices, list(started.verdicts().values())) == ("", ["key-right", "run-right"])


def test_on_a_full_disk_the_window_stays_and_the_review_can_go_elsewhere(ui, answer_with, started):
    ui.open(started.review).press("1")
    place = here(ui)
    with disk_full():
        ui.press("2")
    assert "The disk is full" in ui.notices
    assert (here(ui), len(verdicts(ui))) == (place, 1)
    answer_with(copy := started.folder / "elsewhere.offkey")
    ui.click("Save the review elsewhere…")
    ui.press("2")
    assert (len(started.verdicts()), len(started.verdicts(copy))) == (1, 2)


def test_a_damaged_review_is_refused_in_words(ui, started):
    started.review.write_bytes(b"not a review")
    ui.open(started.review)
    assert ui.state.evaluation is None
    assert "This is not a review" in ui.find("Start page").verdict.text()


def test_view_takes_a_review_and_leaves_it_alone(offkey, qapp, started, tmp_path):
    started.decide("both", "Part-Of-Day night")
    before = started.review.read_bytes()
    picture = tmp_path / "view.png"
    assert offkey("view", started.review, "--document", "world-clock", "--screenshot", picture).status == 0
    assert picture.stat().st_size > 10_000
    assert started.review.read_bytes() == before


def test_another_run_opens_beside_the_review_and_shares_its_verdicts(ui, started):
    started.decide("both", "Part-Of-Day night")
    ui.open(started.review, shutil.copytree(started.run, started.folder / "second")).choose("Verdict", "Both")
    ui.choose("Run", "second")
    assert ui.state.run.name == "second"
    assert [ui.state.run.id_of(each) for each in ui.state.passing] == [started.ids["Part-Of-Day night"]]
