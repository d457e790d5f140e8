"""What the inspector adds: objects aligned slot by slot, and chains beside each other."""

from collections.abc import Iterable, Iterator, Sequence

from offkey.measures.chains import Chain, Chains, main_piece, match_mentions
from offkey.measures.templates.pairing import TEXT_FILTER, Pairing
from offkey.model import Annotation, Explanation, Judgment, Mention, Phrase, Table
from offkey.model.schemes.muc_slots import Fill, Slot
from offkey.model.wording import counted, listed, quotation, shortened

_MOST_ROWS = 60
_NONE = "—"


def explain_entity(pairings: Sequence[Pairing]) -> Explanation:
    points = [f"{slot.type.name} {str(slot.tally).removeprefix('1 ')}" for each in pairings for slot in each.slots]
    return Explanation(paragraphs=((f"An entity has two slots, each worth a point: {listed(points)}.",),))


def explain_object(pairing: Pairing, everything: Sequence[Pairing], has_text: bool) -> list[Explanation]:
    shown = [slot for slot in pairing.slots if slot.key or slot.run]
    # The report's names are shorter than the files' labels, and leave the fills more room.
    rows = tuple(((f"{slot.type.name}\n{slot.tally}".strip(),), _slot(slot.key), _slot(slot.run)) for slot in shown)
    stressed = frozenset(index for index, slot in enumerate(shown) if slot.tally.faults)
    table = Table(("Slot", "Key", "Run"), rows, stressed) if rows else None
    return [Explanation(table=table), Explanation(paragraphs=tuple(_object_remarks(pairing, everything, has_text)))]


def _object_remarks(pairing: Pairing, everything: Sequence[Pairing], has_text: bool) -> Iterator[Phrase]:
    own = [each for each in (pairing.key, pairing.run) if each]
    if TEXT_FILTER in pairing.further_rows:
        yield (f"Text filtering: {str(pairing.tally).removeprefix('1 ')}.",)
    sources = [
        each.key if each.key and _points_to(each.key, own) else each.run
        for each in everything
        if any(_points_to(side, own) for side in (each.key, each.run) if side)
    ]
    if sources:
        yield ("Pointed to by ", *_joined([_named(each)] for each in sources[:_MOST_ROWS] if each), ".")
    if any(
        slot.key and slot.key.optional and slot.tally.spu and slot.key.targets and not slot.tally.pos
        for slot in pairing.slots
    ):
        yield ("The MUC scorer counts any answer to an optional pointer slot as spurious.",)
    if has_text and any(span.role for each in own for span in each.anchors):
        yield ("Templates give no offsets, so the highlights were found by search.",)


def _points_to(source: Annotation, targets: Sequence[Annotation]) -> bool:
    return any(target in targets for _, target in source.links)


def _named(target: Annotation) -> Mention:
    return Mention(f"{target.label} {quotation(target.text)}" if target.text else target.label, target)


def _fill(fill: Fill) -> Phrase:
    return (fill,) if isinstance(fill, str) else (Mention(f"→ {fill.text or fill.label}", fill),)


def _slot(slot: Slot | None) -> Phrase:
    if slot is None:
        return (_NONE,)
    lists = (_joined(map(_fill, fills), ";\n") or ("(empty)",) for fills in slot.alternatives)
    return (*_joined(lists, "\nor "), *(["\n(optional)"] if slot.optional else []))


def _joined(phrases: Iterable[Iterable[str | Mention]], gap: str = ", ") -> Phrase:
    return tuple(piece for phrase in phrases for piece in (gap, *phrase))[1:]


def explain_chain(judgment: Judgment, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Explanation]:
    ours, theirs = match_mentions(key, run)
    key_chain = next((ours.of[each] for each in judgment.key if each in ours.of), ())
    run_chain = next((theirs.of[each] for each in judgment.run if each in theirs.of), ())
    if not (key_chain or run_chain):
        return []
    paragraphs = [
        *_verdict("The key's", "The run", "splits it into", key_chain, ours, theirs),
        *_verdict("The run's", "The key", "cuts it into", run_chain, theirs, ours),
    ]
    pairs: list[tuple[Annotation | None, Annotation | None]] = [(each, ours.partners.get(each)) for each in key_chain]
    pairs += [(theirs.partners.get(each), each) for each in run_chain]
    pairs = sorted(dict.fromkeys(pairs), key=lambda pair: min(each.spans for each in pair if each))
    related = tuple(each for pair in pairs for each in pair if each)
    if len(pairs) > _MOST_ROWS:
        own = next(index for index, pair in enumerate(pairs) if judgment.first in pair or pair[1] in judgment.run)
        paragraphs.append((f"The table shows the {_MOST_ROWS} nearest of {len(pairs):,} mentions.",))
        pairs = pairs[max(min(own - _MOST_ROWS // 2, len(pairs) - _MOST_ROWS), 0) :][:_MOST_ROWS]
    return [Explanation("Chains", tuple(paragraphs), _chain_table(pairs, ours, theirs), related)]


def _verdict(whose: str, judge: str, cuts: str, chain: Chain, side: Chains, other: Chains) -> Iterator[Phrase]:
    if len(chain) > 1:
        pieces = len(side.pieces(chain, other))
        links = f"{len(chain) - pieces:,} of {counted(len(chain) - 1, 'link')}"
        found = f"{cuts} {pieces:,} pieces" if pieces > 1 else "has them all together"
        yield (f"{whose} chain has {len(chain):,} mentions. {judge} {found}: {links} right.",)


def _chain_table(
    pairs: Sequence[tuple[Annotation | None, Annotation | None]],
    ours: Chains,
    theirs: Chains,
) -> Table:
    def cell(mention: Annotation | None, side: Chains) -> Phrase:
        if mention is None:
            return ("not marked",)
        chain = side.of[mention]
        return (Mention(_words(chain[0], 24), chain[0]),) if chain[1:] else ("alone",)

    # What lies outside the main piece of its chain, on either side, is where the run split or merged.
    agreed: set[Annotation] = set()
    for index, (side, other) in enumerate(((ours, theirs), (theirs, ours))):
        for head in {side.of[mention][0] for pair in pairs if (mention := pair[index])}:
            agreed.update(main_piece(side.pieces(side.of[head], other), side.partners))
    rows = []
    for key, run in pairs:
        first = key or run
        assert first
        rows.append(((Mention(_words(first, 30), first),), cell(key, ours), cell(run, theirs)))
    stressed = (index for index, (key, run) in enumerate(pairs) if key not in agreed or run not in agreed)
    return Table(("Mention", "Key's chain", "Run's chain"), tuple(rows), frozenset(stressed))


def _words(mention: Annotation, longest: int) -> str:
    return shortened(" ".join((mention.text or "").split()), longest) or mention.offsets
