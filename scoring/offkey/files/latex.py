"""Text as LaTeX prints it, under any engine and with no package."""

import re
import unicodedata
from string import ascii_letters

_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')|(?<=,)(?=,)")
_MATHS = {"−": "-", "≤": r"\leq", "≥": r"\geq", "→": r"\rightarrow", "↓": r"\downarrow", "↵": r"\hookleftarrow"}
_MATHS |= {"✓": r"\surd", "☑": r"\surd", "∅": r"\emptyset", "○": r"\circ", "⚠": r"\triangle"}
_MATHS |= {
    letter: "\\" + unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_SPELLINGS = (
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", "–": "--"}
    | {'"': r"\texttt{\char34}", "`": r"\textasciigrave{}", "␣": r"\textvisiblespace{}", "\0": "{}"}
    | {sign: f"${maths}$" for sign, maths in _MATHS.items()}
)
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
PRINTABLE = "ßæÆøØœŒłŁ¿¡“”‘’—…·×°±µ§£€©®½¼¾²³ºª" + "".join(
    letter
    for letter in map(chr, range(0xC0, 0x180))
    if (parts := unicodedata.normalize("NFD", letter))[0] in ascii_letters and parts[1] in _ACCENTS
)
"""What pdfLaTeX prints of itself, besides ASCII."""
_OTHER_SCRIPT = re.compile(f"([^\\x00-\\x7f{PRINTABLE}{''.join(each for each in _SPELLINGS if not each.isascii())}]+)")
_TABLE = str.maketrans(_SPELLINGS)

UNICODE_COMMAND = r"\unicodetext"
UNICODE_DEFINITION = rf"\providecommand{{{UNICODE_COMMAND}}}[2]{{\ifdefined\Umathchar#1\else#2\fi}}"
"""pdfLaTeX stops at a character that it does not know, so it is given the code points instead."""


def escaped(text: str) -> str:
    pieces = _OTHER_SCRIPT.split(_LIGATURE.sub("\0", _BLANKS.sub(" ", unicodedata.normalize("NFC", text))))
    return "".join(_in_other_script(each) if index % 2 else each.translate(_TABLE) for index, each in enumerate(pieces))


def _in_other_script(letters: str) -> str:
    points = " ".join(f"U+{ord(each):04X}" for each in letters)
    return f"{UNICODE_COMMAND}{{{letters.encode(errors='replace').decode()}}}{{({points})}}"
