"""Records of tokens: with a tag for each, as Hugging Face's datasets have, or with GLiNER's spans of tokens."""

from collections.abc import Mapping, Sequence
from typing import Any

from offkey.formats.conll import is_tag
from offkey.formats.conll.tags import sentence_of
from offkey.formats.format import Entry, Ledger, Reader, Sentence
from offkey.formats.records.read import SPAN_LISTS, is_list
from offkey.model import Code, Layer, OffkeyError
from offkey.model.wording import listed

_TOKENS = ("tokens", "words", "tokenized_text")
_USUAL = ("ner_tags", "ner", "tags", "labels")
_UNBREAKABLE_SPACE = "\u00a0"


def is_tagged_record(record: object) -> bool:
    if not isinstance(record, Mapping) or _tokens(record) is None:
        return False
    has_offsets = any(
        is_list(own := record.get(name)) and own and isinstance(own[0], list | Mapping) for name in SPAN_LISTS
    )
    return not has_offsets and (bool(_candidates(record)) or "tokenized_text" in record)


def _tokens(record: Mapping[str, Any]) -> Sequence[str] | None:
    lists = (record[name] for name in _TOKENS if is_list(record.get(name)))
    return next((own for own in lists if all(isinstance(each, str) for each in own)), None)


def _candidates(record: Mapping[str, Any]) -> list[str]:
    def holds_tags(name: str, value: Sequence[Any]) -> bool:
        is_named = any(word in name for word in ("tag", "label", "pred"))
        return all(isinstance(each, str) and is_tag(each) for each in value) or (is_named and isinstance(value[0], int))

    filled = ((name, value) for name, value in record.items() if name not in _TOKENS and is_list(value) and value)
    return [name for name, value in filled if holds_tags(name, value) or ("tokenized_text" in record and name == "ner")]


def tag_member(reader: Reader, first: Mapping[str, Any], file: str) -> str:
    """A member whose name has `pred` is the run's."""
    held, flag = _candidates(first) or ["ner"], reader.opening.flag("layer")
    if named := reader.opening.option("layer"):
        if named[1:] or named[0] not in held:
            raise OffkeyError(f"{flag} takes one of {listed(held)} here.", file)
        return str(named[0])
    own = [name for name in held if ("pred" in name) != reader.opening.is_key] or held
    own = [name for name in own if isinstance(first.get(name, [""])[0], str)] or own if own[1:] else own
    own = [name for name in _USUAL if name in own][:1] or own
    if own[1:]:
        raise OffkeyError(f"It has tags in {listed(own)}. Choose with {flag}.", file, code=Code.OTHER_LAYERS)
    if held[1:] and not reader.opening.is_both_sides:
        reader.ledger.report(
            Code.OTHER_LAYERS, f"Of {listed(held)}, the tags in “{own[0]}” are read. {flag} chooses.", file
        )
    return own[0]


def read_tagged(items: Sequence[tuple[int, Any]], member: str, file: str, ledger: Ledger) -> Entry:
    """Each record is a sentence, so a faulty one cannot be passed over without moving all that follow."""
    sentences = []
    for line, record in items:
        tokens = _tokens(record) if isinstance(record, Mapping) else None
        if tokens is None or not is_list(given := record.get(member, [] if member == "ner" else None)):
            raise OffkeyError(f"This record lacks its tokens, or its “{member}”.", file, line, code=Code.MALFORMED)
        words = [each.replace(" ", _UNBREAKABLE_SPACE) or "_" for each in tokens]
        is_of_spans = "tokenized_text" in record and all(map(is_list, given))
        sentences.append((_from_spans if is_of_spans else _from_tags)(words, given, file, line))
        ledger.layers[Layer.SPANS] += len(sentences[-1].chunks)
        ledger.kept.update(f"member “{name}”" for name in record if name not in (*_TOKENS, member))
    return Entry((), file, 1, sentences=[each for each in sentences if each.size])


def _from_tags(words: Sequence[str], tags: Sequence[Any], file: str, line: int) -> Sentence:
    if any(isinstance(each, int) for each in tags):
        message = "Its tags are numbers, which mean nothing without their names. Give tags such as B-PER."
        raise OffkeyError(message, file, line, code=Code.COLUMNS)
    if len(tags) != len(words):
        message = f"It has {len(words):,} tokens and {len(tags):,} tags. Did the model cut the sentence short?"
        raise OffkeyError(message, file, line, code=Code.MALFORMED)
    if not all(isinstance(each, str) and is_tag(each) for each in tags):
        raise OffkeyError("These are not all tags such as O, B-PER and I-PER.", file, line, code=Code.MALFORMED)
    return sentence_of(words, tags, file, line)


def _from_spans(words: Sequence[str], spans: Sequence[Any], file: str, line: int) -> Sentence:
    chunks = []
    for span in spans:
        match span:
            case [int(first), int(last), str(label), *_] if 0 <= first <= last < len(words):
                chunks.append((first, last + 1, label, True, True))
            case _:
                message = "A span is not [first token, last token, label] within the record's tokens."
                raise OffkeyError(message, file, line, code=Code.MALFORMED)
    return Sentence(file, line, "", len(words), " ".join(words), sorted(chunks))
