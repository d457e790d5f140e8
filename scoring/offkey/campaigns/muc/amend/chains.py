"""Verdicts on coreference. A verdict on a split or a merge moves the whole piece that its mention starts."""

from collections.abc import Sequence
from dataclasses import replace
from types import MappingProxyType

from offkey.campaigns.muc.amend.tags import OPTIONAL, TagPolicy, as_value, with_fields, with_only
from offkey.measures.chains import main_piece, match_mentions
from offkey.measures.coreference.judge import REGROUPING
from offkey.measures.verdicts import NO_EDITS, Ruling, Verdict, replacing
from offkey.model import Annotation, Edits
from offkey.model.schemes.muc import CHAIN, MENTION, UNCLOSED, Kind, chain_name, values_of
from offkey.model.vocabulary import FieldRule, LabelRule


class _Matching:
    """One document's chains, in the key and in a run."""

    def __init__(self, key: Sequence[Annotation], run: Sequence[Annotation]) -> None:
        self.run = set(run)
        self.ours, self.theirs = ours, theirs = match_mentions(key, run)
        cut = [ours.pieces(chain, theirs) for first, chain in ours.of.items() if first is chain[0]]
        self.piece_of = {each: piece for pieces in cut for piece in pieces for each in piece}
        in_main = {each for pieces in cut for each in main_piece(pieces, ours.partners)}
        partners = {
            first: theirs.partners.get(main_piece(theirs.pieces(chain, ours), theirs.partners)[0])
            for first, chain in theirs.of.items()
            if first is chain[0]
        }
        self._homes = {first: chain_name(each) for first, each in partners.items() if each and each in in_main}

    def home(self, given: Annotation) -> str:
        """The key's chain that stands for its chain in the run: the one whose main piece they share, or a new one."""
        return self._homes.get(self.theirs.of.get(given, [given])[0], f"{chain_name(given)} (new)")


class ChainPolicy(TagPolicy):
    task_name = Kind.CO
    labels = MappingProxyType({MENTION: LabelRule({CHAIN: FieldRule(links_to=(MENTION,), most=1, takes_text=True)})})

    _matched: tuple[Sequence[Annotation], _Matching] | None = None

    def group_of(self, annotation: Annotation) -> str:
        return chain_name(annotation)

    def _matching(self, key: Sequence[Annotation], given: Annotation) -> _Matching:
        """The last is kept, since a document's verdicts come one after another."""
        known = self._matched
        if not (known and known[0] is key and given in known[1].run):
            self._matched = known = key, _Matching(key, self._corpus.siblings(given))
        return known[1]

    def amend(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        if ruling.scope == REGROUPING and not ruling.corrected:
            return self._regrouped(ruling, key)
        old, given = next(iter(ruling.key), None), next(iter(ruling.run), None)
        if ruling.verdict is Verdict.KEY_RIGHT or (
            given and given.get(UNCLOSED) and ruling.verdict is not Verdict.NEITHER
        ):
            return NO_EDITS
        if ruling.verdict is Verdict.NEITHER:
            corrected = [ruling.corrected] if ruling.corrected and ruling.corrected.spans else []
            return replacing(ruling.unit, ruling.key, [self._corrected(each, ruling, key) for each in corrected])
        if given is None:
            optional = [with_fields(each, {"STATUS": OPTIONAL}) for each in ruling.key]
            return replacing(ruling.unit, ruling.key, optional if ruling.verdict is Verdict.BOTH else [])

        matching = self._matching(key, given)
        home = matching.home(given)
        if old and matching.ours.partners.get(old) is given:
            piece = matching.piece_of[old]
            moved = {each: with_fields(each, {CHAIN: home}) for each in piece if chain_name(each) != home}
            # A key cannot put one mention in either of two chains.
            return NO_EDITS if ruling.verdict is Verdict.BOTH else Edits(moved)
        new = with_fields(self.placed(given), {CHAIN: home, "MIN": "", "STATUS": ""})
        if ruling.verdict is Verdict.BOTH:
            new = self._either(old, new) if old else with_fields(new, {"STATUS": OPTIONAL})
        return replacing(ruling.unit, ruling.key, [new])

    def _regrouped(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        """A verdict on a whole chain: its mentions go into the run's chains, with all else that those hold."""
        if ruling.verdict not in (Verdict.RUN_RIGHT, Verdict.NEITHER):
            return NO_EDITS
        replaced: dict[Annotation, Annotation | None] = dict.fromkeys(ruling.key)
        added = []
        for given in ruling.run if ruling.verdict is Verdict.RUN_RIGHT else ():
            home = {CHAIN: f"{chain_name(given)} (new)"}
            if old := self._matching(key, given).theirs.partners.get(given):
                replaced[old] = with_fields(old, home)
            elif not given.get(UNCLOSED):
                added.append((ruling.unit, with_fields(self.placed(given), {**home, "MIN": "", "STATUS": ""})))
        return Edits(replaced, added)

    def _either(self, old: Annotation, given: Annotation) -> Annotation:
        """A mention that spans both, with each as a minimum."""
        minima = [*(values_of(old, "MIN") or [as_value(old.text)]), as_value(given.text)]
        whole = self.placed(replace(old, spans=old.spans + given.spans))
        return with_fields(whole, {"MIN": "|".join(dict.fromkeys(filter(None, minima)))})

    def _corrected(self, corrected: Annotation, ruling: Ruling, key: Sequence[Annotation]) -> Annotation:
        """Its `chain` may lead to any of the key's mentions, or be the offsets of one."""
        if isinstance(mention := corrected.get(CHAIN), Annotation):
            corrected = with_fields(corrected, {CHAIN: chain_name(mention)})
        tag = self.placed(replace(with_only(corrected, (CHAIN, "MIN", "STATUS")), label=MENTION))
        if not ruling.key and ruling.run and tag.get(CHAIN) == ruling.run[0].get(CHAIN):
            return with_fields(tag, {CHAIN: self._matching(key, ruling.run[0]).home(ruling.run[0])})
        name = chain_name(tag).replace("-", "–").strip()
        return with_fields(tag, {CHAIN: next((chain_name(each) for each in key if each.offsets == name), name)})
