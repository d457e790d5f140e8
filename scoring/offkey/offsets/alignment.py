"""For formats with inline tags, where a run carries its own copy of the text."""

from os.path import commonprefix

from offkey.model import Code, Problem

_NAMES = {" ": "a space", "\n": "a line break", "\r": "a carriage return", "\t": "a tab", "": "the end of the text"}


def first_difference(key_text: str, run_text: str) -> int | None:
    """The offset of the first character that differs, or None if none does."""
    return None if key_text == run_text else len(commonprefix([key_text, run_text]))  # noqa: RUF071


def text_difference(
    key_text: str,
    run_text: str,
    file: str,
    document: str,
    consequence: str,
    first_line: int = 1,
) -> list[Problem]:
    """A problem at the first character where the run's text differs from the key's, or nothing.

    `first_line` is the line of the run's file on which its text starts. `consequence` is a sentence on what was done.
    """
    offset = first_difference(key_text, run_text)
    if offset is None:
        return []
    ours, theirs = (_character(text[offset : offset + 1]) for text in (key_text, run_text))
    context = " ".join(run_text[max(offset - 24, 0) : offset].split())
    after = f", after “{context}”" if context else ""
    message = (
        f"The run's text differs from the key's, first at offset {offset}{after}: "
        f"the key has {ours} and the run has {theirs}. {consequence}"
    )
    return [Code.TEXTS_DIFFER.problem(message, file, first_line + run_text.count("\n", 0, offset), document)]


def _character(character: str) -> str:
    if character in _NAMES:
        return _NAMES[character]
    code = f"U+{ord(character):04X}"
    if not character.isprintable():
        return code
    return f"“{character}”" if character.isascii() else f"“{character}” ({code})"
