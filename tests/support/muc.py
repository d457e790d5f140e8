"""Small MUC files."""

import re

from offkey import evaluate
from offkey.measures.templates.tallies import as_tally
from offkey_resources import SAMPLES

SAMPLE = SAMPLES / "muc"
TASKS = ("ne", "co", "te", "st")


def document(body, number="1"):
    return f"<DOC>\n<DOCNO> {number} </DOCNO>\n<TXT>\n{body}\n</TXT>\n</DOC>\n"


def entities(body, number="1"):
    """`{PERSON ALT="Roth":Ana Roth}` stands for a tag."""

    def tag(match):
        element = {"DATE": "TIMEX", "MONEY": "NUMEX"}.get(match[1], "ENAMEX")
        return f'<{element} TYPE="{match[1]}"{match[2]}>{match[3]}</{element}>'

    return document(re.sub(r"\{(\w+)([^:{}]*):([^{}]*)\}", tag, body), number)


def mentions(body, number="1"):
    """`{2>1 MIN="mill":the mill}` stands for a tag with ID 2 and REF 1."""

    def tag(match):
        reference = f' TYPE="IDENT" REF="{match[2]}"' if match[2] else ""
        return f'<COREF ID="{match[1]}"{reference}{match[3]}>{match[4]}</COREF>'

    return document(re.sub(r"\{(\d+)(?:>(\d+))?([^:{}]*):([^{}]*)\}", tag, body), number)


def templates(*objects, number="1"):
    """`PERSON-1; PER_NAME: "Ana"; / "Eva"` stands for an object, and `@PERSON-1` for a pointer."""
    lines = []
    for each in objects:
        name, *slots = each.split("; ")
        lines += [f"@{name} :=", *(f"    {slot}" for slot in slots)]
    return re.sub(r"@(\w+)-(\d+)", rf"<\1-{number}-\2>", "\n".join(lines)) + "\n"


def chains_file(path, chains, length=100):
    """A CO file from chains of [first word, last word]. Of two mentions of the same words, the earlier is outside."""
    marks = []
    for chain in chains:
        first = len(marks)
        marks += [(start, end, first + index, first) for index, (start, end) in enumerate(chain)]
    words = [f"w{index:02}" for index in range(length)]
    for start, end, number, first in sorted(marks, key=lambda mark: (mark[1] - mark[0], -mark[2])):
        words[start] = f'<COREF ID="{number}"' + f' REF="{first}"' * (number != first) + f">{words[start]}"
        words[end] += "</COREF>"
    path.write_text(document(" ".join(words)))
    return path


def files(folder, key, run):
    for name, content in (("key", key), ("run", run)):
        (folder / name).write_text(content, encoding="utf-8", newline="")
    return folder / "key", folder / "run"


def scored(folder, key, run, **options):
    return evaluate(*files(folder, key, run), **options).runs[0]


def tally(run):
    """Such as “2 COR, 1 INC”."""
    return str(as_tally(run.headline.counts))


def messages(run, severity=None):
    return "\n".join(str(problem) for problem in run.problems if severity in (None, problem.severity))


def sample_files(task):
    return SAMPLE / f"{task}.key", next(
        (SAMPLE / "submission").glob(f"*-{task.upper()}-response" + ".basic" * (task == "ne"))
    )


class AppliedReview:
    """A review, made with the commands."""

    def __init__(self, offkey, folder, key, run, *flags):
        self._offkey, self._folder, self._run, self._flags = offkey, folder, run, flags
        self._file = folder / "work.offkey"
        assert offkey("review", "new", self._file, key, run, *flags).status == 0
        self.differences = offkey("judgments", key, run, *flags, "--differences", "--format", "json").json["judgments"]

    def decide(self, verdict, *flags, only=None, label=None):
        chosen = self.differences if only is None else [self.differences[index] for index in only]
        ids = [each["id"] for each in chosen if label in (None, (each["key"] or each["run"])["label"])]
        result = self._offkey("review", "set", self._file, verdict, *ids, *flags)
        assert result.status == 0, result.err
        return self

    def decide_at_random(self, rng):
        verdicts = rng.choices(["key-right", "run-right", "both", "neither"], k=len(self.differences))
        for verdict in dict.fromkeys(verdicts):
            self.decide(verdict, only=[index for index, each in enumerate(verdicts) if each == verdict])
        return self

    def export(self, what, name):
        return self._offkey("review", "export", self._file, what, "-o", self._folder / name)

    def key(self):
        """The corrected key's text, once it is shown to give the what-if score."""
        result, path = self.export("key", "corrected"), self._folder / "corrected"
        assert result.status == 0, result.err
        what_if = self._offkey("review", "show", self._file, "--format", "json").json["runs"][0]["what_if"]
        again = self._offkey("score", path, self._run, *self._flags, "--format", "json")
        assert (again.status, again.json["runs"][0]["headline"]) == (0, what_if)
        return path.read_text(encoding="utf-8") if path.is_file() else None
