"""The options that say what is scored, and how."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from offkey.corpus.spellings import accent_twins
from offkey.model import Annotation, OffkeyError, Options
from offkey.model.schemes.structures import EQUIVALENCE


class Settings(NamedTuple):
    headline: str
    labels: frozenset[str]
    label_map: Mapping[str, str]
    profile: str
    keeps_singletons: bool
    measure: str | None
    """The one that was asked for."""

    @classmethod
    def from_options(cls, options: Options, measure: str | None = None) -> "Settings":
        label_map = _label_map(options["label_map"])
        labels = frozenset(label_map.get(label, label) for label in options["label"])
        headline = options["match"] + ("-unlabelled" if options["unlabelled"] else "")
        return cls(headline, labels, label_map, options["profile"], options["singletons"] != "drop", measure)

    def with_accents_of(self, used: Sequence[str]) -> "Settings":
        """Labels that differ only in how an accent is composed are one, in the files and in the options."""
        twins = accent_twins([*used, *self.label_map, *self.label_map.values(), *sorted(self.labels)])
        if not twins:
            return self
        asked = {twins.get(old, old): twins.get(new, new) for old, new in self.label_map.items()}
        label_map = asked | {old: asked.get(new, new) for old, new in twins.items()}
        return self._replace(label_map=label_map, labels=frozenset(label_map.get(each, each) for each in self.labels))

    def selected(self, annotations: Sequence[Annotation], keep_spans: bool = False) -> Sequence[Annotation]:
        if not self.labels:
            return annotations
        return [
            each
            for each in annotations
            if each.label in self.labels or (keep_spans and (each.spans or each.label == EQUIVALENCE))
        ]


def _label_map(items: Sequence[str]) -> dict[str, str]:
    """Each label's final name, so that A=B,B=C makes all three one."""
    direct: dict[str, str] = {}
    for item in items:
        old, _, new = map(str.strip, item.partition("="))
        if not (old and new):
            raise OffkeyError(f"--label-map takes pairs such as PER=PERSON, not “{item}”.")
        if direct.setdefault(old, new) != new:
            raise OffkeyError(f"--label-map makes {old} both {direct[old]} and {new}. Choose one.")
    final = {}
    for old in direct:
        chain = [old]
        while direct.get(chain[-1], chain[-1]) not in chain:
            chain.append(direct[chain[-1]])
        loop = chain[chain.index(direct.get(chain[-1], chain[-1])) :]
        final[old] = min(loop)
    return {old: new for old, new in final.items() if old != new}
