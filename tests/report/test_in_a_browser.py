"""A report of files in which everything looks like markup, opened in Chromium."""

import json
import os
import shutil

import pytest

from tests.support.browser import running

SCRIPT = "<script>document.title = 'ran'</script>"
PICTURE = "<img src=x onerror=document.title='ran'>"
TEXT = f"\n{SCRIPT} &amp; {PICTURE}\n</div></details><!-- {{{{ 7 * 7 }}}} 😀 שלום  <b>bold</b>"
LABEL = '"><i>label</i>'
DOCUMENT = "<u>doc&lt;"
RUN = "<em>run"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (program and os.name == "posix"):
        pytest.skip("Chromium is not on the PATH")
    with running(program, tmp_path_factory.mktemp("profile")) as browser:
        yield browser


def write_spans(file, *spans):
    found = [
        {"start": TEXT.index(words), "end": TEXT.index(words) + len(words), "label": label} for words, label in spans
    ]
    file.write_text(json.dumps({"id": DOCUMENT, "text": TEXT, "spans": found}), encoding="utf-8")
    return file


@pytest.fixture
def report(browser, offkey, tmp_path):
    key = write_spans(tmp_path / "key.jsonl", (SCRIPT, LABEL), ("שלום", "Word"), ("<b>bold", "Word"))
    run = write_spans(tmp_path / f"{RUN}.jsonl", (PICTURE, LABEL), ("שלום", "Word"), ("bold</b>", "Word"))
    other = write_spans(tmp_path / "other.jsonl", (PICTURE, LABEL))
    review, page = tmp_path / "work.offkey", tmp_path / "report.html"
    offkey("review", "new", review, key, run)
    first = offkey("judgments", key, run, "--format", "json").json["judgments"][0]["id"]
    offkey("review", "set", review, "key-right", first, "--note", PICTURE)
    assert offkey("report", key, run, other, "--review", review, "-o", page).status == 0
    browser.open(page)
    return page


def test_markup_stays_text_and_nothing_is_fetched(browser, report):
    assert browser.each("script, img, b, i, u, em") == []
    assert browser.evaluate("document.title") == f"{RUN} and other against key"
    assert browser.each(".text") == [TEXT, TEXT]
    assert browser.each("summary bdi") == [DOCUMENT, DOCUMENT]
    assert PICTURE in browser.each("[aria-label=Verdicts] td")
    assert RUN in browser.each("svg text")
    assert LABEL in browser.each("sup", "each.dataset.label")
    assert [each["request"]["url"] for each in browser.heard("Network.requestWillBeSent")] == [report.as_uri()]


def test_a_document_opens_with_its_highlights(browser, report):
    marks = "section:first-of-type .text mark"
    assert not any(browser.each(marks, "each.checkVisibility()"))
    browser.click("section:first-of-type > details:last-of-type > summary")
    assert all(browser.each(marks, "each.checkVisibility()"))
    assert browser.each(marks, "[each.textContent, getComputedStyle(each).borderBottomStyle]") == [
        [SCRIPT, "dashed"],
        [PICTURE, "dotted"],
        ["שלום", "solid"],
        ["<b>", "dashed"],
        ["bold", "dashed"],
        ["bold", "dotted"],
        ["</b>", "dotted"],
    ]


def test_it_fits_a_narrow_screen_and_its_links_lead_somewhere(browser, report):
    browser.send("Emulation.setDeviceMetricsOverride", width=400, height=700, deviceScaleFactor=1, mobile=False)
    browser.each("details", "each.open = true")
    assert browser.evaluate("document.documentElement.scrollWidth") <= 400
    assert set(browser.each("a", "document.querySelector(each.hash) !== null")) == {True}
    browser.send("Emulation.clearDeviceMetricsOverride")
