"""Small MUC files."""

import re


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
