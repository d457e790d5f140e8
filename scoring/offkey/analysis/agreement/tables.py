"""The tables of agreement, and the sentence that says how they were made."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from offkey.analysis.agreement.figures import RESAMPLES, SEED, Figure
from offkey.analysis.agreement.measuring import Agreement, Slice, Standing
from offkey.analysis.agreement.pairs import Pair
from offkey.files.sheets import Heading, Sheet
from offkey.model.wording import amount, counted

Item = TypeVar("Item")

_TITLES = ("Mean F1", "Overlapping", "Fleiss' kappa", "Alpha")


class Statistic(NamedTuple):
    name: str
    figure: Figure


def places(value: float) -> str:
    return f"{value:z.3f}"


def method(agreement: Agreement) -> str:
    team, sizes = agreement.team, agreement.sizes
    sentences = [
        f"F1 ({agreement.measure.title}) is pooled over the documents that both annotators of a pair did, and averaged "
        f"over {counted(len(agreement.pairs), 'pair')} of {counted(len(agreement.annotators), 'annotator')}."
    ]
    if team and sizes["tokens"]:
        with_text, noun = sum(team.text(name) is not None for name in team.shared), team.rules.unit_noun
        sentences.append(
            f"Kappa and nominal alpha are over {sizes['tokens']:,} tokens in {counted(with_text, noun)}, "
            "a token being a run of word characters or any other sign, and its category its set of labels; "
            f"Fleiss' kappa is over the {sizes['documents_by_all']:,} that all did."
        )
    if agreement.mean_f1.interval:
        sentences.append(f"Intervals are 95% percentile bootstrap over documents ({RESAMPLES:,} samples, seed {SEED}).")
    return " ".join(sentences)


def _figure(title: str, figure: Callable[[Item], Figure], items: Sequence[Item]) -> list[Heading[Item]]:
    """With its interval, if any has one."""
    value: Heading[Item] = Heading(title, lambda item: figure(item).value, places)
    interval: Heading[Item] = Heading(f"{title}, 95%", lambda item: figure(item).interval, places, is_interval=True)
    return [value, interval] if any(figure(item).interval for item in items) else [value]


def summary_sheet(agreement: Agreement) -> Sheet[Statistic]:
    overall, items = agreement.overall, [Statistic(f"Mean pairwise F1: {agreement.measure.title}", agreement.mean_f1)]
    if agreement.team:
        plain = {"exact": ("Exact spans", overall.f1), "overlap": ("Overlapping spans", overall.overlap_f1)}
        items += [
            Statistic(f"Mean pairwise F1: {t}", own)
            for name, (t, own) in plain.items()
            if name != agreement.measure.name
        ]
        items += [
            Statistic("Fleiss' kappa, by token", overall.fleiss),
            Statistic("Krippendorff's alpha, by token", overall.alpha),
        ]
    name: Heading[Statistic] = Heading("Agreement", lambda each: each.name)
    return Sheet("Agreement", [name, *_figure("Value", lambda each: each.figure, items)], items, method(agreement))


def pairs_sheet(agreement: Agreement, with_intervals: bool = True) -> Sheet[Pair]:
    pairs = agreement.pairs
    figures: dict[str, Callable[[Pair], Figure]] = {"F1": lambda pair: pair.f1}
    if agreement.team:
        figures |= {"Overlapping": lambda pair: pair.overlap_f1, "Cohen's kappa": lambda pair: pair.kappa}
    headings: list[Heading[Pair]] = [
        Heading("A", lambda pair: pair.first),
        Heading("B", lambda pair: pair.second),
        Heading("Documents", lambda pair: pair.documents, amount),
        Heading("By A", lambda pair: pair.overall.counts.key, amount),
        Heading("By B", lambda pair: pair.overall.counts.run, amount),
        Heading("Agreed", lambda pair: pair.overall.counts.tp, amount),
        *(
            each
            for title, figure in figures.items()
            for each in _figure(title, figure, pairs if with_intervals else ())
        ),
    ]
    return Sheet("Pairs of annotators", headings, pairs, method(agreement))


def _slices_sheet(title: str, noun: str, items: Sequence[Slice], agreement: Agreement) -> Sheet[Slice]:
    def figure(place: int) -> list[Heading[Slice]]:
        return _figure(_TITLES[place], lambda each: each.figures[place], items if place != 1 else ())

    headings: list[Heading[Slice]] = [
        Heading(noun, lambda each: each.name),
        Heading("Spans", lambda each: each.spans, amount),
    ]
    caption = f"F1 is of plain spans here. {method(agreement)}"
    return Sheet(title, [*headings, *(each for place in range(len(_TITLES)) for each in figure(place))], items, caption)


def labels_sheet(agreement: Agreement) -> Sheet[Any]:
    if agreement.team:
        return _slices_sheet("Agreement by label", "Label", agreement.labels, agreement)
    items = [(pair, row) for pair in agreement.pairs for row in pair.by_label.values()]
    headings: list[Heading[Any]] = [
        Heading("A", lambda each: each[0].first),
        Heading("B", lambda each: each[0].second),
        Heading("Label", lambda each: each[1].measure),
        Heading("By A", lambda each: each[1].counts.key, amount),
        Heading("By B", lambda each: each[1].counts.run, amount),
        Heading("F1", lambda each: each[1].f1, places),
    ]
    return Sheet("Agreement by label", headings, items, method(agreement))


def documents_sheet(agreement: Agreement) -> Sheet[Slice]:
    return _slices_sheet("Agreement by document", "Document", agreement.documents, agreement)


def annotators_sheet(agreement: Agreement) -> Sheet[Standing]:
    def f1(each: Standing) -> float | None:
        return 2 * each.counts.tp / marked if (marked := each.counts.key + each.counts.run) else None

    headings: list[Heading[Standing]] = [
        Heading("Annotator", lambda each: each.name),
        Heading("Documents", lambda each: each.documents, amount),
        Heading("Marked", lambda each: each.counts.run, amount),
        Heading("With the others", lambda each: each.counts.tp, amount),
        Heading("Against them", lambda each: each.counts.fp, amount),
        Heading("Passed over", lambda each: each.counts.fn, amount),
        Heading("F1", f1, places),
    ]
    caption = "Each annotator's exact spans against those that more than half of the others on that document marked."
    return Sheet("Each annotator against the others", headings, agreement.standings, caption)


def confusions_sheet(agreement: Agreement) -> Sheet[tuple[str, str, int]]:
    headings: list[Heading[tuple[str, str, int]]] = [
        Heading("Label", lambda each: each[0]),
        Heading("Confused with", lambda each: each[1]),
        Heading("Places", lambda each: each[2], amount),
    ]
    caption = "Places where two annotators marked the same span and gave it different labels."
    return Sheet("Labels that are confused", headings, agreement.confusions, caption)


SHEETS: Mapping[str, Callable[[Agreement], Sheet[Any]]] = {
    "summary": summary_sheet,
    "pairs": pairs_sheet,
    "labels": labels_sheet,
    "documents": documents_sheet,
    "annotators": annotators_sheet,
    "confusions": confusions_sheet,
}
