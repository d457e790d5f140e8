"""Verdicts on coreference. A verdict on a split or a merge moves the whole piece that its mention starts."""

from collections.abc import Sequence
from dataclasses import replace
from types import MappingProxyType

from offkey.campaigns.muc.amend.tags import OPTIONAL, TagPolicy, as_value, with_fields, with_only
from offkey.measures.chains import Chains, main_piece, match_mentions
from offkey.measures.verdicts import NO_EDITS, Ruling, Verdict, replacing
from offkey.model import Annotation, Edits
from offkey.model.schemes.muc import CHAIN, MENTION, UNCLOSED, Kind, chain_name, values_of
from offkey.model.vocabulary import FieldRule, LabelRule


class ChainPolicy(TagPolicy):
    task_name = Kind.CO
    labels = MappingProxyType({MENTION: LabelRule({CHAIN: FieldRule(links_to=(MENTION,), most=1, takes_text=True)})})

    def amend(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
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

        ours, theirs = match_mentions(key, self._corpus.siblings(given))
        home = _home(given, ours, theirs)
        if old and ours.partners.get(old) is given:
            piece = next(each for each in ours.pieces(ours.of[old], theirs) if old in each)
            moved = {each: with_fields(each, {CHAIN: home}) for each in piece if chain_name(each) != home}
            # A key cannot put one mention in either of two chains.
            return NO_EDITS if ruling.verdict is Verdict.BOTH else Edits(moved)
        new = with_fields(self.placed(given), {CHAIN: home, "MIN": "", "STATUS": ""})
        if ruling.verdict is Verdict.BOTH:
            new = self._either(old, new) if old else with_fields(new, {"STATUS": OPTIONAL})
        return replacing(ruling.unit, ruling.key, [new])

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
            chains = match_mentions(key, self._corpus.siblings(ruling.run[0]))
            return with_fields(tag, {CHAIN: _home(ruling.run[0], *chains)})
        name = chain_name(tag).replace("-", "–").strip()
        return with_fields(tag, {CHAIN: next((chain_name(each) for each in key if each.offsets == name), name)})


def _home(given: Annotation, ours: Chains, theirs: Chains) -> str:
    """The key's chain that stands for a chain of the run: the one whose main piece they share, or else a new one."""
    chain = theirs.of.get(given, [given])
    partner = theirs.partners.get(main_piece(theirs.pieces(chain, ours), theirs.partners)[0])
    if partner and partner in main_piece(ours.pieces(ours.of[partner], theirs), ours.partners):
        return chain_name(partner)
    return f"{chain_name(given)} (new)"
