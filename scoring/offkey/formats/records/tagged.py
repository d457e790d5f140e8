"""Records of tokens: with a tag for each, as Hugging Face's datasets have, or with GLiNER's spans of tokens."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

from offkey.formats.conll.tags import is_tag, one_token, sentence_of, untold
from offkey.formats.format import Entry, Ledger, Opening, Reader, Sentence
from offkey.formats.records.read import SPAN_LISTS, is_list, pairing_id
from offkey.formats.tag_names import IGNORED, TagNames
from offkey.model import Code, Layer, OffkeyError
from offkey.model.wording import listed

TOKENS = ("tokens", "words", "tokenized_text")
_USUAL = ("ner_tags", "ner", "tags", "labels")
_OTHER_TASKS = re.compile(r"(?:u|x)?pos|chunk|attention|input|token_type|word_ids")
_SPECIAL = re.compile(r"\[[A-Z]+\]|</?[a-z]+>|<\|\w+\|>")


def is_tagged_record(record: object) -> bool:
    if not isinstance(record, Mapping) or (_tokens(record) is None and "text" in record):
        return False
    has_offsets = any(
        is_list(own := record.get(name)) and own and isinstance(own[0], list | Mapping) for name in SPAN_LISTS
    )
    return not has_offsets and (bool(_candidates(record)) or "tokenized_text" in record)


def is_tagged_list(first: Sequence[Any], opening: Opening) -> bool:
    """Numbers might be a row of a table, unless their names were given."""
    if all(isinstance(each, str) for each in first):
        return all(map(is_tag, first)) or ("O" in first and not any(map(str.isdecimal, first)))
    has_names = opening.option("labels") or opening.options.get("labels")
    return bool(has_names) and all(
        isinstance(each, int | float) or (is_list(each) and set(map(type, each)) == {float}) for each in first
    )


def _tokens(record: Mapping[str, Any]) -> Sequence[str] | None:
    lists = (record[name] for name in TOKENS if is_list(record.get(name)))
    return next((own for own in lists if set(map(type, own)) <= {str}), None)


def _candidates(record: Mapping[str, Any]) -> list[str]:
    tokens = _tokens(record)

    def holds_tags(name: str, value: Sequence[Any]) -> bool:
        is_named = any(word in name for word in ("tag", "label", "pred")) or name == "ner"
        if isinstance(value[0], str):
            is_bare = is_named and tokens is not None and len(value) == len(tokens) and "O" in value
            return is_bare or all(isinstance(each, str) and is_tag(each) for each in value)
        return is_named and isinstance(value[0], int) and (tokens is not None or len(value) > 1)

    filled = ((str(name), value) for name, value in record.items() if name not in TOKENS and is_list(value) and value)
    return [name for name, value in filled if holds_tags(name, value) or ("tokenized_text" in record and name == "ner")]


def tag_member(reader: Reader, first: Mapping[str, Any], file: str) -> str:
    """A member whose name has `pred` is the run's."""
    held, flag = _candidates(first) or ["ner"], reader.opening.flag("layer")
    if named := reader.opening.option("layer"):
        if named[1:] or named[0] not in held:
            raise OffkeyError(f"{flag} takes one of {listed(held)} here.", file)
        return str(named[0])
    own = [name for name in held if ("pred" in name) != reader.opening.is_key] or held
    own = [name for name in own if not _OTHER_TASKS.match(name)] or own
    own = [name for name in own if isinstance(first.get(name, [""])[0], str)] or own if own[1:] else own
    own = [name for name in _USUAL if name in own][:1] or own
    if own[1:]:
        raise OffkeyError(f"It has tags in {listed(own)}. Choose with {flag}.", file, code=Code.OTHER_LAYERS)
    if held[1:]:
        role = "key" if reader.opening.is_key else "run"
        reader.ledger.report(
            Code.CHOSEN_LAYERS, f"Of {listed(held)}, the {role} is read from “{own[0]}”. {flag} chooses.", file
        )
    return own[0]


class TagsReading:
    """Each item is a sentence, so a faulty one cannot be passed over without moving all that follow."""

    def __init__(self, reader: Reader, file: str, member: str | None, own_names: Sequence[str] = ()) -> None:
        """With no member, an item is just a list of tags."""
        self._reader, self._file, self._member = reader, file, member
        self._names = TagNames(reader.opening, own_names)

    def read(self, items: Sequence[tuple[int, Any]], ledger: Ledger) -> Entry:
        if self._member is None:
            sentences = [
                self._tagged(None, tags, None, number, line, ledger) for number, (line, tags) in enumerate(items)
            ]
        else:
            sentences = [
                self._of_record(self._member, record, number, line, ledger)
                for number, (line, record) in enumerate(items)
            ]
            sentences = [each for each in sentences if each.size]
        ledger.layers[Layer.SPANS] += sum(len(each.chunks) for each in sentences)
        return Entry((), self._file, 1, sentences=sentences)

    def _of_record(self, member: str, record: Any, number: int, line: int, ledger: Ledger) -> Sentence:
        if not isinstance(record, Mapping) or not is_list(given := record.get(member, [] if member == "ner" else None)):
            raise OffkeyError(f"This record lacks its “{member}”.", self._file, line, code=Code.MALFORMED)
        tokens = _tokens(record)
        if tokens is None and any(name in record for name in TOKENS):
            raise OffkeyError("This record's tokens are not a list of strings.", self._file, line, code=Code.MALFORMED)
        if tokens is not None and "tokenized_text" in record and all(map(is_list, given)):
            sentence = _from_spans(list(map(one_token, tokens)), given, self._file, line)
        else:
            gold = (own for own in record.values() if is_list(own) and len(own) == len(given) and IGNORED in own)
            sentence = self._tagged(tokens, given, next(gold, None), number, line, ledger)
        sentence.id = pairing_id(record) or ""
        sentence.text = text if isinstance(text := record.get("text"), str) else None
        for name in record.keys() - {*TOKENS, member, "id", "text"}:
            ledger.kept[f"member “{name}”"] += 1
        return sentence

    def _tagged(
        self,
        tokens: Sequence[str] | None,
        given: Any,
        gold: Sequence[Any] | None,
        number: int,
        line: int,
        ledger: Ledger,
    ) -> Sentence:
        if not is_list(given):
            raise OffkeyError(
                "This is not a list of tags such as O, B-PER and I-PER.", self._file, line, code=Code.MALFORMED
            )
        if tokens is not None and len(given) != len(tokens):
            if len(given) > len(tokens) or not self._reader.opening.key:
                message = (
                    f"It has {len(tokens):,} tokens and {len(given):,} tags. Did the model cut the sentence short?"
                )
                raise OffkeyError(message, self._file, line, code=Code.MALFORMED)
            tokens = tokens[: len(given)]
        if kept := self._kept(given, gold, number):
            given, tokens = list(compress(given, kept)), tokens and _whole_words(tokens, kept)
        tags = self._names.tags(given, self._file, line, ledger)
        return (
            untold(tags, self._file, line)
            if tokens is None
            else sentence_of(list(map(one_token, tokens)), tags, self._file, line)
        )

    def _kept(self, given: Sequence[Any], gold: Sequence[Any] | None, number: int) -> Sequence[bool] | None:
        """The positions that count, where some do not. The key says which, whatever the run has there."""
        key = self._reader.opening.key
        if key and len(kept := key.kept_positions.get(number, ())) == len(given):
            return kept
        if given and not isinstance(given[0], str) and IGNORED in (marked := gold or given):
            self._reader.kept_positions[number] = [each != IGNORED for each in marked]
        return self._reader.kept_positions.get(number)


def _whole_words(pieces: Sequence[str], kept: Sequence[bool]) -> list[str]:
    words: list[str] = []
    for piece, is_kept in zip(pieces, kept, strict=True):
        if is_kept:
            words.append(piece.lstrip("Ġ▁"))
        elif words and not _SPECIAL.fullmatch(piece):
            words[-1] += piece.removeprefix("##")
    return words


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
