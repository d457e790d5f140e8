"""A person's own analysis: a random sample of a run's differences, and the categories that they tag them with."""

import random
import re
from collections.abc import Iterable, Mapping, Sequence
from math import sqrt
from statistics import NormalDist
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from offkey.analysis.runs.ranking import CONFIDENCE
from offkey.files.sheets import Heading, Sheet
from offkey.model import Judgment, OffkeyError, ScoredRun
from offkey.model.statement import Speaker
from offkey.model.wording import amount, counted
from offkey.offsets.snippets import in_context

LARGEST_SAMPLE = 5_000

_CONTEXT, _CANDIDATE_EXAMPLES = 25, 5
_CUT_WORDS = re.compile(r"^[^\s\[]*\s|\s[^\s\]]*$")


class Sample(NamedTuple):
    run: str
    measure: str
    seed: int
    drawn_from: int
    members: tuple[tuple[str, str], ...]
    """The unit and id of each judgment, in the order drawn, so that any first few are a random sample too."""

    def judgments(self, run: ScoredRun) -> list[Judgment]:
        """Those that the run still has."""
        units = {unit for unit, _ in self.members}.intersection(run.units)
        by_id = {run.id_of(each): each for unit in units for each in run.judgments(unit) if each.differs}
        return [by_id[name] for _, name in self.members if name in by_id]


class Tagging(NamedTuple):
    """It is replaced rather than changed. Tags hang on judgments' ids, so a difference keeps them in any sample."""

    categories: tuple[str, ...] = ()
    samples: tuple[Sample, ...] = ()
    """One for each run and measure."""
    tags: Mapping[str, tuple[str, ...]] = MappingProxyType({})

    def sample_of(self, run: ScoredRun) -> Sample | None:
        return next((each for each in self.samples if each[:2] == (run.name, run.measure.name)), None)

    def with_sample(self, sample: Sample) -> Self:
        return self._replace(samples=(*(each for each in self.samples if each[:2] != sample[:2]), sample))

    def with_category(self, typed: str) -> Self:
        return self._replace(categories=tuple(dict.fromkeys([*self.categories, self.category_named(typed)])))

    def category_named(self, typed: str) -> str:
        """One that there is, in any case, or else a new one."""
        if not (name := " ".join(typed.split())):
            raise OffkeyError("A category needs a name.")
        return next((each for each in self.categories if each.casefold() == name.casefold()), name)

    def renamed(self, old: str, new: str | None) -> Self:
        """Another category's name joins the two, and None deletes it."""

        def changed(names: Iterable[str]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(filter(None, (new if name == old else name for name in names))))

        tags = {name: own for name, before in self.tags.items() if (own := changed(before))}
        return self._replace(categories=changed(self.categories), tags=tags)

    def switched(self, judgment_id: str, category: str) -> Self:
        before = self.tags.get(judgment_id, ())
        after = tuple(each for each in before if each != category) if category in before else (*before, category)
        return self._replace(tags={name: own for name, own in {**self.tags, judgment_id: after}.items() if own})

    def joined(self, other: "Tagging") -> Self:
        """Both people's tags. Where both have a sample of a run, this one's stands."""
        tags = {name: tuple(dict.fromkeys((*self.tags.get(name, ()), *own))) for name, own in other.tags.items()}
        sampled = {each[:2] for each in self.samples}
        return self._replace(
            categories=tuple(dict.fromkeys((*self.categories, *other.categories))),
            samples=(*self.samples, *(each for each in other.samples if each[:2] not in sampled)),
            tags={**self.tags, **tags},
        )

    def record(self) -> dict[str, Any]:
        samples = [each._asdict() for each in self.samples]
        return {"categories": self.categories, "samples": samples, "tags": dict(self.tags)}


class Category(NamedTuple):
    name: str
    judgments: Sequence[Judgment]
    of: int

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's, which stays within 0 and 1 however small the sample."""
        if not self.of:
            return None
        z, share = NormalDist().inv_cdf((1 + CONFIDENCE) / 2), len(self.judgments) / self.of
        middle, scale = share + z * z / (2 * self.of), 1 + z * z / self.of
        reach = z * sqrt(share * (1 - share) / self.of + z * z / (4 * self.of**2))
        return max((middle - reach) / scale, 0), min((middle + reach) / scale, 1)


def draw_sample(run: ScoredRun, differences: Sequence[Judgment], size: int, seed: int) -> Sample:
    """Give them in reading order. With the same seed, a larger sample begins with the smaller."""
    # Only `random()` is promised to give the same numbers in every version of Python.
    generator = random.Random(seed)
    order, drawn = list(range(len(differences))), []
    for _ in range(min(size, len(order))):
        index = int(generator.random() * len(order))
        order[index], order[-1] = order[-1], order[index]
        drawn.append(differences[order.pop()])
    members = tuple((each.unit, run.id_of(each)) for each in drawn)
    return Sample(run.name, run.measure.name, seed, len(differences), members)


def categories_sheet(tagging: Tagging, sample: Sample, run: ScoredRun) -> Sheet[Category]:
    """Shares are of those that have been tagged. The example is the shortest of the first few drawn."""
    present = sample.judgments(run)
    tagged = {each: own for each in present if (own := tagging.tags.get(run.id_of(each)))}
    rows = [
        Category(name, [each for each in tagged if name in tagged[each]], len(tagged)) for name in tagging.categories
    ]

    def example(category: Category) -> str:
        return min(map(told, category.judgments[:_CANDIDATE_EXAMPLES]), key=len, default="")

    def told(judgment: Judgment) -> str:
        speaker, context = Speaker(run), in_context(judgment.first, run, _CONTEXT)
        stated = speaker.judgment(judgment) if judgment.key and judgment.run else speaker.brief(judgment.first)
        whole_words = _CUT_WORDS.sub("", context)
        return f"{judgment.outcome} {stated}" + (f": {whole_words}" if whole_words else "")

    headings: list[Heading[Category]] = [
        Heading("Category", lambda each: each.name),
        Heading("Count", lambda each: len(each.judgments), amount),
        Heading("Share", lambda each: len(each.judgments) / each.of if each.of else None, "{:.0%}".format),
        Heading(f"{CONFIDENCE:.0%} interval", lambda each: each.interval, "{:.0%}".format, is_interval=True),
        Heading("Example", example),
    ]
    size = len(sample.members)
    sentences = [
        f"{size:,} of {counted(sample.drawn_from, 'difference')} of {run.name}, drawn at random (seed {sample.seed})."
    ]
    if len(present) < size:
        sentences.append(f"The run no longer has {size - len(present):,} of them.")
    if len(tagged) < size:
        sentences.append(f"Shares are of the {len(tagged):,} that have been tagged.")
    if any(own[1:] for own in tagged.values()):
        sentences.append("Some have several tags, so the shares add up to more than 100%.")
    caption = " ".join([*sentences, "Intervals are Wilson's."])
    return Sheet("Kinds of error", headings, sorted(rows, key=lambda each: -len(each.judgments)), caption)
