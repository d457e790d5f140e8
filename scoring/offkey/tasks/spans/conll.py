"""CoNLL columns: a token on each line with its tag, and a blank line between sentences."""

import re
from collections.abc import Iterator, Sequence

from offkey.files.source import SourceFile
from offkey.model import Problem, Progress, Severity, no_progress
from offkey.tasks.spans.content import Content, Sentence, brief
from offkey.tasks.spans.formats import has_numbered_tokens, has_two_tag_columns, is_comment, line_shape, token_cells
from offkey.tasks.spans.tags import chunks, is_tag

_BLANK_LINE = re.compile(r"^[ \t]+$", re.MULTILINE)
_BOUNDARIES = ("-DOCSTART-", "-X-")
_HEADERS = re.compile(r"(?i)(ner|bio|iob\d?|gold|pred\w*|system)?[_-]?(tags?|labels?)?")
_UNBREAKABLE_SPACE = "\u00a0"


def read_conll(content: Content, progress: Progress = no_progress) -> None:
    for file in content.files:
        reader = _Reader(content, file)
        blocks = _blocks(file.decoded(presuming=True).text)
        line = 1
        for done, block in enumerate(blocks):
            if not done % 2000:
                progress(f"Reading {content.source.name}", done, len(blocks))
            lines = block.lstrip("\n")
            if lines:
                reader.read(lines.rstrip("\n"), line + len(block) - len(lines))
            line += block.count("\n") + 2


def tag_column(content: Content, file: SourceFile) -> int:
    """Counted from the end of the line."""
    return -2 if content.is_key and has_two_tag_columns(file) else -1


def sentence_of(tokens: Sequence[str], tags: Sequence[str], file: str, line: int, document: str = "") -> Sentence:
    found = [] if tags.count("O") == len(tags) else chunks(tags)
    return Sentence(file, line, document, len(tokens), " ".join(tokens), found)


def _blocks(text: str) -> list[str]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if " \n" in text or "\t\n" in text:
        text = _BLANK_LINE.sub("", text)
    return text.split("\n\n")


class _Reader:
    def __init__(self, content: Content, file: SourceFile) -> None:
        self._content = content
        self._file = file.label
        self._tag_column = tag_column(content, file)
        self._token_column = int(has_numbered_tokens(file))
        folders = file.parts[len(content.source.files[0].parts) - 1 : -1]
        self._stem = "/".join([*folders, file.stem]) if content.files[1:] else ""
        self._document = self._stem
        self._documents = 0
        self._known_tags = {"O"}
        self._shape = line_shape(file)

    def read(self, block: str, line: int) -> None:
        """Most sentences are a clean grid, which can be cut into columns without looking at each line."""
        cells, size = block.split(), block.count("\n") + 1
        width, surplus = divmod(len(cells), size)
        if (
            width + self._tag_column > self._token_column
            and not surplus
            and not block.startswith("#")
            and "-X-" not in block
            and "-DOCSTART-" not in block
        ):
            tags = cells[width + self._tag_column :: width]
            if self._known_tags.issuperset(tags):
                tokens = cells[self._token_column :: width]
                self._content.sentences.append(sentence_of(tokens, tags, self._file, line, self._document))
                return
        for first, tokens, tags in self._line_by_line(block, line):
            if tokens:
                self._content.sentences.append(sentence_of(tokens, tags, self._file, first, self._document))

    def _line_by_line(self, block: str, first: int) -> Iterator[tuple[int, list[str], list[str]]]:
        tokens: list[str] = []
        tags: list[str] = []
        for number, line in enumerate(block.split("\n"), first):
            cells = token_cells(line)
            tag = cells[max(self._tag_column, -len(cells))]
            if cells[0] in _BOUNDARIES:
                yield first, tokens, tags
                first, tokens, tags = number + 1, [], []
                if cells[0] == "-DOCSTART-":
                    self._documents += 1
                    self._document = f"{self._stem}/d{self._documents}".lstrip("/")
            elif not tokens and (is_comment(line, self._shape) or (number == 1 and _is_header(tag))):
                first = number + 1
            else:
                token = cells[self._token_column] if len(cells) > self._token_column + 1 else ""
                tokens.append(token.replace(" ", _UNBREAKABLE_SPACE) or "_")
                tags.append(self._checked(tag, number))
        yield first, tokens, tags

    def _checked(self, tag: str, line: int) -> str:
        if is_tag(tag):
            self._known_tags.add(tag)
            return tag
        message = f"“{brief(tag)}” is not a tag such as O, B-PER or I-PER. It is read as O."
        self._content.problems.append(Problem(Severity.ERROR, message, self._file, line))
        return "O"


def _is_header(tag: str) -> bool:
    return not is_tag(tag) and bool(_HEADERS.fullmatch(tag))
