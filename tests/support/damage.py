"""Sound corpora, and the ways in which programs miscount them, worked out naively and apart from the product."""

import html
import random
import re
import unicodedata
from bisect import bisect_left, bisect_right
from functools import lru_cache
from typing import NamedTuple

_PROSE = (
    "the of a in and patient reported severe headache after treatment with aspirin no fever was seen on examination "
    "café señora Zürich naïve crème São niño 2019 45 blood pressure remained stable throughout hospital stay"
)
_WORDS = _PROSE.split()
_ODDITIES = ["😀", "🎉", "&", "R&D", "—", "(sic)"]


class Corpus(NamedTuple):
    texts: dict
    key: list
    run: list
    """Rows of document, start, end and label."""


def corpus(seed, documents=5, spans=24, spell=lambda word: word, line_end="\n"):
    """`spell` changes how each word is stored. A fifth of the run's spans are not the key's."""
    rng = random.Random(seed)
    texts, key, run = {}, [], []
    for number in range(documents):
        name, text, words = f"doc{number}", "", []
        for index in range(spans * 6):
            word = rng.choice(_ODDITIES) if index % 6 == 2 else rng.choice(_WORDS)
            stored = spell(word)
            opening, closing = re.match("(<[^>]*>)?", stored).end(), len(re.search("(</[^>]*>)?$", stored)[0])
            words.append((len(text) + opening, len(text) + len(stored) - closing))
            text += stored + rng.choice([" "] * 8 + [", ", "." + line_end])
        texts[name] = text
        for first in range(3, len(words), 6):
            row = name, words[first][0], words[first + rng.randrange(2)][1], rng.choice("AB")
            key.append(row)
            run.append(row if rng.random() < 0.8 else (name, *words[first + 2], "A"))
    return Corpus(texts, key, run)


def counting(copy=lambda text: text, length=len, shift=0, overshoot=0):
    """Damage by a program that measured `copy(text)` with `length`. `shift` may be a function of the document."""

    def damage(name, text, start, end):
        moved = shift(name) if callable(shift) else shift
        return length(copy(text[:start])) + moved, length(copy(text[:end])) + moved + overshoot

    return damage


def utf16(text):
    return len(text.encode("utf-16-le")) // 2


def utf8(text):
    return len(text.encode())


def _nfd(text):
    return unicodedata.normalize("NFD", text)


def _escaped(text):
    return html.escape(text, quote=False)


def _tagged(word):
    return f'<w n="1">{_escaped(word)}</w>' if len(word) == 5 else _escaped(word)


def _untagged(text):
    return re.sub("<[^>]*>", "", text)


def _header(name):
    return [0, 37, -12, 140, 9][int(name[3:]) % 5]


def _blank_before(name, text, start, end):
    return start - text[start - 1].isspace(), end


def _blank_after(name, text, start, end):
    return start, end + text[end].isspace()


DAMAGE = {
    "inclusive ends": (counting(overshoot=-1), {}),
    "ends one late": (counting(overshoot=1), {}),
    "one-based counting": (counting(shift=1), {}),
    "one-based counting and inclusive ends": (counting(shift=1, overshoot=-1), {}),
    "constant shift of -3": (counting(shift=-3), {}),
    "constant shift of +412": (counting(shift=412), {}),
    "blank space at the start": (_blank_before, {}),
    "blank space at the end": (_blank_after, {}),
    "UTF-16 units": (counting(length=utf16), {}),
    "UTF-8 bytes": (counting(length=utf8), {}),
    "CRLF counted as one": (counting(lambda text: text.replace("\r\n", "\n")), {"line_end": "\r\n"}),
    "CRLF counted as two": (counting(lambda text: text.replace("\n", "\r\n")), {}),
    "NFD": (counting(_nfd), {}),
    "NFC": (counting(lambda text: unicodedata.normalize("NFC", text)), {"spell": _nfd}),
    "XML entities counted": (counting(_escaped), {}),
    "XML entities not counted": (counting(html.unescape), {"spell": _escaped}),
    "XML tags not counted": (counting(_untagged), {"spell": _tagged}),
    "XML tags and entities not counted": (counting(lambda text: html.unescape(_untagged(text))), {"spell": _tagged}),
    "blank space squeezed": (counting(lambda text: re.sub(r"\s+", " ", text)), {"line_end": "\n\n   "}),
    "shift by document": (counting(shift=_header), {}),
    "UTF-16 units and one-based counting": (counting(length=utf16, shift=1), {}),
    "UTF-8 bytes and constant shift of +25": (counting(length=utf8, shift=25), {}),
    "UTF-16 units and inclusive ends": (counting(length=utf16, overshoot=-1), {}),
    "UTF-8 bytes and shift by document": (counting(length=utf8, shift=_header), {}),
}
"""For each cause as `check` names it: the damage, and how the corpus must be made to suffer it."""


def write_texts(folder, texts, encoding="utf-8"):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / f"{name}.txt").write_bytes(text.encode(encoding))
    return folder


def write_table(path, texts, rows, damage=None, with_words=True):
    lines = ["document\tstart\tend\tlabel" + "\ttext" * with_words]
    for name, start, end, label in rows:
        place = damage(name, texts[name], start, end) if damage else (start, end)
        words = re.sub(r"[\r\n]", " ", texts[name][start:end])
        lines.append("\t".join([name, *map(str, place), label, *[words] * with_words]))
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


@lru_cache(maxsize=4)
def _edges(pattern, text):
    matches = list(re.finditer(pattern, text))
    return [match.start() for match in matches], [match.end() for match in matches]


def restarting(pattern):
    def damage(name, text, start, end):
        origins = _edges(pattern, text)[1]
        origin = origins[at - 1] if (at := bisect_right(origins, start)) else 0
        return start - origin, end - origin

    return damage


def token_numbers(pattern, overshoot=0):
    def damage(name, text, start, end):
        starts, ends = _edges(pattern, text)
        return bisect_right(ends, start), bisect_left(starts, end) + overshoot

    return damage


def _part_way(name, text, start, end):
    shift = -1 if start > len(text) // 4 else 0
    return start + shift, end + shift


def _scattered(name, text, start, end):
    shift = max(random.Random(f"{name} {start} {end}").choice([-9, -5, -3, -2, -1, 1, 2, 3, 4, 8]), -start)
    return start + shift, end + shift


def in_documents(damage, names):
    return lambda name, text, start, end: damage(name, text, start, end) if name in names else (start, end)


UNTIDY = {
    "shift from part-way": _part_way,
    "length for end": lambda name, text, start, end: (start, end - start),
    "token numbers": token_numbers(r"\w+|[^\w\s]"),
    "counted from each sentence": restarting(r"[.!?]\s+"),
    "counted from each line": restarting("\n"),
    "counted from each paragraph": restarting(r"\n{2,}"),
    "counted from each window of 512 characters": lambda name, text, start, end: (
        start % 512,
        start % 512 + end - start,
    ),
    "anchored on its words": _scattered,
}
"""The damage that is sought in each document by itself."""
