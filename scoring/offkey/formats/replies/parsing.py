"""What a reply names: in a list, or by tags in its own copy of the text."""

import html
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from offkey.formats.format import Ledger
from offkey.model.grounding import Finding, Item, Reply
from offkey.model.schemes.spans import UNNAMED

STRING_NAMES = ("text", "entity", "mention", "extraction_text", "word", "name", "span")
LABEL_NAMES = ("label", "type", "entity_type", "entity_group", "extraction_class", "category", "tag")

_THINKING = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
_FENCE = re.compile(r"```(?:[\w+-]*[ \t]*\r?\n|json|html|xml)?(.*?)(?:```|\Z)", re.DOTALL)
_MARKUP = re.compile(r"<(/?)([^\W\d][\w:.-]*)((?:\s[^<>]{0,500})?)>|(\[)|\]\(([^\W\d][\w .-]{0,60})\)|(\])")
_NAMED = re.compile(r"""\b(?:class|type|label)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'/]+))""", re.IGNORECASE)
_HTML = frozenset(
    [
        "a",
        "article",
        "b",
        "blockquote",
        "body",
        "br",
        "code",
        "div",
        "em",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "head",
        "hr",
        "html",
        "i",
        "li",
        "mark",
        "ol",
        "p",
        "pre",
        "section",
        "small",
        "span",
        "strong",
        "sub",
        "sup",
        "table",
        "tbody",
        "td",
        "th",
        "thead",
        "tr",
        "u",
        "ul",
    ]
)
_JSON_START = re.compile(r'\{\s*["}]|\[\s*(?:\[\s*)?["{\]]')
_MEMBER = re.compile(r'"([^"\\]{1,100})"\s*:\s*\Z')
_LINE = re.compile(r"(?:[-*•]\s+|\d{1,4}[.)]\s+)?(.*\S)\s*\(([^\s()]+|[A-Z][^()]{0,60})\)[,;.]?")
_NOTHING_FOUND = re.compile(r"\b(?:no (?:named |relevant )?entit|none\b)", re.IGNORECASE)
_DEEPEST = 8


def has_tags(written: str) -> bool:
    return bool(_untagged(_answer(written))[1])


def parsed(written: str, is_inline: bool, ledger: Ledger) -> Reply:
    answer = _answer(written)
    if is_inline:
        copy, items = _untagged(answer)
        return Reply(written, items, copy)
    values, is_cut_short = _json_in(answer, ledger)
    items = [each for value in values for each in items_in(value, ledger)]
    if not items:
        lines = [line.strip() for line in answer.splitlines() if line.strip()]
        matches = (_LINE.fullmatch(line) for line in lines if len(line) < 2_000)
        items = [Item(each[1].strip("*"), each[2]) for each in matches if each and not _NOTHING_FOUND.match(each[2])]
        ledger.unread["line of a reply that names nothing"] += 0 if values else len(lines) - len(items)
    is_understood = (
        items or any(not _has_words(each) for each in values) or _NOTHING_FOUND.search(answer) or not written.strip()
    )
    return Reply(
        written, items, fault=Finding.TRUNCATED if is_cut_short else None if is_understood else Finding.UNREADABLE
    )


def items_in(value: Any, ledger: Ledger, label: str = "", depth: int = 0) -> Iterator[Item]:
    """`label` is the name of the member that the value is in, as in `{"PER": ["Zoë"]}`."""
    if isinstance(value, str) and depth:
        yield Item(value, label or UNNAMED)
    elif isinstance(value, Mapping) and (item := _item(value, label)):
        yield item
    elif isinstance(value, Mapping) and depth < _DEEPEST:
        for name, own in value.items():
            if isinstance(own, Mapping | list | tuple):
                yield from items_in(own, ledger, str(name), depth + 1)
            elif own:
                ledger.unread["value in a reply that is no item"] += 1
    elif isinstance(value, list | tuple) and depth < _DEEPEST:
        if (
            not label
            and list(map(type, value[:2])) == [str, str]
            and not any(isinstance(each, str) for each in value[2:])
        ):
            start, end = (each if type(each) is int else None for each in (*value[2:], None, None)[:2])
            yield Item(value[0], value[1].strip() or UNNAMED, start, end)
        else:
            for each in value:
                yield from items_in(each, ledger, "" if isinstance(each, list | tuple) else label, depth + 1)
    elif value is not None:
        ledger.unread["value in a reply that is no item"] += 1


def _item(value: Mapping[str, Any], outer: str) -> Item | None:
    string = next((value[name] for name in STRING_NAMES if isinstance(value.get(name), str | int | float)), None)
    label = next((value[name] for name in LABEL_NAMES if isinstance(value.get(name), str)), None)
    # `{"text": …, "entities": […]}` repeats the document.
    if string is None or (label is None and any(isinstance(each, list) for each in value.values())):
        return None
    if label is None and "text" in value and isinstance(value.get("entity"), str):
        label = value["entity"]
    start, end = (value[name] if type(value.get(name)) is int else None for name in ("start", "end"))
    score = next((value[name] for name in ("score", "confidence") if type(value.get(name)) in (int, float)), None)
    return Item(str(string), (outer if label is None else label).strip() or UNNAMED, start, end, score)


def _has_words(value: Any) -> bool:
    inside = value.values() if isinstance(value, dict) else value
    return any(each not in ([], {}, None, "") for each in inside)


def _answer(written: str) -> str:
    answer = _THINKING.sub("", written)
    # Some servers leave the opening tag in the prompt.
    answer = answer.rpartition("</think>")[2]
    return fenced[1] if (fenced := _FENCE.search(answer)) else answer


def _json_in(answer: str, ledger: Ledger) -> tuple[list[Any], bool]:
    """Each value that is complete, and whether one is cut short by the reply's end."""
    decoder, values, at, is_cut_short = json.JSONDecoder(strict=False), [], 0, False
    while found := _JSON_START.search(answer, at):
        try:
            value, at = decoder.raw_decode(answer, found.start())
        except json.JSONDecodeError as error:
            is_at_end = error.msg.startswith("Unterminated") or len(answer.rstrip()) - error.pos < len("false")
            is_cut_short |= is_at_end
            at = found.start() + 1
            # What holds further values is tried again for each of those.
            if not is_at_end and not _JSON_START.search(answer, at, error.pos + 1):
                ledger.unread["malformed item of a reply"] += 1
        except (ValueError, RecursionError):
            break
        else:
            # Within an object that is cut short, a list of strings still has its label before it.
            member = _MEMBER.search(answer[max(found.start() - 200, 0) : found.start()])
            values.append({member[1]: value} if member else value)
    return values, is_cut_short or answer.strip() in ("[", "{", "[{", "[[")


def _untagged(answer: str) -> tuple[str, list[Item]]:
    """The copy, and its tagged strings with their offsets in it."""
    pieces: list[str] = []
    opened: dict[str, list[tuple[str, int]]] = {}
    tagged, at = [], 0
    for match in _MARKUP.finditer(answer):
        closes, name, attributes, bracket, linked, _ = match.groups()
        pieces += [html.unescape(answer[at : match.start()]), "" if name else match[0]]
        at, own = match.end(), opened.setdefault(name.lower() if name else "[", [])
        if bracket or (name and not closes and not attributes.endswith("/")):
            named = _NAMED.search(attributes or "")
            label = next(filter(None, named.groups()), "") if named else "" if bracket or name in _HTML else name
            own.append((label.strip(), len(pieces)))
        elif own and (closes or not name):
            label, first = own.pop()
            if linked:
                label, pieces[first - 1], pieces[-1] = linked, "", ""
            tagged += [(first, len(pieces), label)] if label else []
    pieces.append(html.unescape(answer[at:]))
    copy, edges = "".join(pieces), [0]
    for piece in pieces:
        edges.append(edges[-1] + len(piece))
    items = []
    for first, stop, label in sorted(tagged):
        whole = copy[edges[first] : edges[stop]]
        start = edges[first] + len(whole) - len(whole.lstrip())
        items.append(Item(whole.strip(), label, start, start + len(whole.strip())))
    return copy, items
