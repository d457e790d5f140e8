"""The manual's examples run, and say what the manual says they say."""

import re
import shlex
import shutil

import pytest

from offkey.campaigns.registry import CAMPAIGNS
from offkey_resources import SAMPLES
from tests.support import ROOT

PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}


def blocks(page, kind):
    return re.findall(rf"^ *```{kind}\n(.*?)^ *```", PAGES[page], re.DOTALL | re.MULTILINE)


@pytest.fixture
def among_samples(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path / "samples")
    (tmp_path / "samples/out").mkdir()
    monkeypatch.chdir(tmp_path / "samples")


def squeezed(text):
    return " ".join(text.split())


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")])
def test_commands(offkey, qapp, among_samples, page):
    for block in blocks(page, "console"):
        for example in re.split(r"^ *\$ ", block.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
            command, *shown = example.splitlines()
            program, *arguments = shlex.split(command, comments=True)
            assert program == "offkey"
            result = offkey(*arguments)
            assert result.status in (0, 1), (command, result.err)
            for line in shown:
                assert squeezed(line) in squeezed(result.out + result.err), command


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python(among_samples, page):
    names = {}
    for block in blocks(page, "python"):
        exec(compile(block, page, "exec"), names)
    assert "offkey" in names


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", PAGES[page])
    assert [target for target in targets if not ((ROOT / page).parent / target).exists()] == []


def test_the_readme_leads_to_every_page():
    assert [page for page in PAGES if f"({page})" not in PAGES["README.md"]] == ["README.md"]


def test_every_command_is_described(offkey):
    names = re.findall(r"^  (\w+) ", offkey("--help").out.partition("Commands:")[2], re.MULTILINE)
    assert "score" in names
    assert [name for name in names if f"`offkey {name}" not in PAGES["docs/commands.md"]] == []


@pytest.mark.parametrize("task", CAMPAIGNS.every(), ids=CAMPAIGNS.names())
def test_every_option_and_stand_in_is_described(task):
    pages = PAGES[f"docs/campaigns/{task.name}.md"] + PAGES["docs/commands.md"]
    assert [name for name in (*(option.flag for option in task.options), *task.tools) if name not in pages] == []
