"""What every command has in common: help, the reporting of problems, and files that are never replaced."""

import os
import shutil
import stat

import pytest

from offkey.campaigns.registry import CAMPAIGNS
from offkey_resources import SAMPLES


@pytest.mark.parametrize("task", CAMPAIGNS.every(), ids=CAMPAIGNS.names())
def test_help_names_every_option_and_explains_those_of_one_campaign(offkey, task):
    general, own = offkey("score", "--help").out, offkey("review", "new", "-h", "--task", task.name).out
    for option in task.options:
        assert option.flag in general.split()
        assert "".join(option.help.split()) in "".join(own.split())
        assert "".join(option.help.split()) not in "".join(general.split())


def test_many_like_problems_are_summed_up_but_json_has_them_all(offkey, tmp_path):
    header = "document\tstart\tend\tlabel\nd\t0\t3\tA\n"
    (tmp_path / "key.tsv").write_text(header, "utf-8")
    (tmp_path / "run.tsv").write_text(header + "".join(f"d\tx{n}\t9\tA\n" for n in range(15)), "utf-8")
    result = offkey("score", tmp_path / "key.tsv", tmp_path / "run.tsv", "--format", "json")
    assert (result.status, result.err.count("\n"), len(result.json["runs"][0]["problems"])) == (1, 4, 15)
    assert "12 more like that" in result.err


@pytest.fixture
def spans(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES / "spans", tmp_path / "spans"))
    return tmp_path / "spans"


@pytest.mark.parametrize(
    "command",
    [
        "judgments gold.tsv tagger.tsv",
        "compare gold.tsv tagger.tsv gazetteer.jsonl",
        "report gold.tsv tagger.tsv -o out.html",
        "review new work.offkey gold.tsv tagger.tsv",
    ],
)
def test_wrong_offsets_are_pointed_out_unasked(offkey, spans, command):
    assert "count UTF-8 bytes" in offkey(*command.split()).err


@pytest.mark.parametrize("command", ["check tagger.tsv --key gold.tsv --fix", "review export work.offkey requests -o"])
@pytest.mark.parametrize("target", ["work.offkey", "text/bakery.txt", "gold.tsv"])
def test_no_output_replaces_a_review_or_what_was_read(offkey, spans, command, target):
    offkey("review", "new", "work.offkey", "gold.tsv", "tagger.tsv")
    before = (spans / target).read_bytes()
    assert (offkey(*command.split(), target).status, (spans / target).read_bytes()) == (2, before)


posix_only = pytest.mark.skipif(os.name != "posix", reason="needs pipes, links and modes")
WRITERS = ["check tagger.tsv --key gold.tsv --fix", "report gold.tsv tagger.tsv -o"]


@posix_only
@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("target", ["pipe.html", "link.html"])
def test_a_pipe_is_refused_and_left_in_place(offkey, spans, command, target):
    os.mkfifo("pipe.html")
    (spans / "link.html").symlink_to("pipe.html")
    result = offkey(*command.split(), target)
    assert (result.status, "a pipe or a device" in result.err) == (2, True)
    assert (spans / "pipe.html").is_fifo() and (spans / "link.html").is_symlink()


@posix_only
@pytest.mark.parametrize("command", WRITERS)
def test_a_link_is_written_through_and_a_private_file_stays_private(offkey, spans, command):
    (spans / "private").touch(0o600)
    (spans / "link.html").symlink_to("private")
    offkey(*command.split(), "link.html")
    written = (spans / "private").stat()
    assert (spans / "link.html").is_symlink()
    assert (written.st_size > 0, stat.S_IMODE(written.st_mode)) == (True, 0o600)


def test_a_review_in_place_of_a_key_is_named_for_what_it_is(offkey, spans):
    offkey("review", "new", "work.offkey", "gold.tsv", "tagger.tsv")
    assert "This is a review" in offkey("score", "work.offkey").err


def test_a_forgotten_name_for_the_review_is_pointed_out(offkey, spans):
    assert "name for the new review first" in offkey("review", "new", "gold.tsv", "tagger.tsv").err


def test_a_review_that_was_made_with_other_options_says_so(offkey, spans):
    pair = "gold.tsv", "tagger.tsv"
    offkey("review", "new", "work.offkey", *pair, "--offsets", "bytes")
    found = offkey("judgments", *pair, "--offsets", "bytes", "--differences", "--format", "json").json["judgments"]
    offkey("review", "set", "work.offkey", "key-right", *(each["id"] for each in found))
    (run,) = offkey("score", *pair, "--review", "work.offkey", "--format", "json").json["runs"]
    assert "another setting of --offsets" in run["problems"][-1]["message"]
