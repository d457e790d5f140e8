"""The scorer's own score report."""

import struct
from collections.abc import Iterator, Mapping, Sequence

from offkey.campaigns.muc.rules import subcategories
from offkey.measures.templates.pairing import ALL, TEXT_FILTER
from offkey.measures.templates.tallies import ZERO, Tally, as_counts, as_tally, score
from offkey.model import ScoredRun
from offkey.model.schemes.muc import SECTION, SECTION_GROUPS, Kind
from offkey.model.schemes.muc_settings import Settings

_RULE = "------------------------+-------------+--------------+------------------------"
_HEADER = (_RULE, "SLOT           POS   ACT| COR PAR INC | MIS  SPU  NON| REC PRE UND OVG SUB ERR", _RULE)
_ROW = "%-13.12s%5d %5d|%4d %3d %4d|%4d %4d %4d|" + "%4d" * 6


def score_report(run: ScoredRun, settings: Settings, configuration: str) -> str:
    lines = [f"Configuration: {configuration}", ""]
    for unit in run.units:
        key, response = (unit if unit in side.units else "<NONE>" for side in (run.key, run.side))
        lines.append(f"{unit:<15}key: {key:<15}response:{response:>15}")
        lines += [*_slot_table(_tallies(run, [unit]), settings, is_total=False), "\f"]
    totals = _tallies(run, run.units)
    lines += [" * * * TOTAL SLOT SCORES * * *", *_slot_table(totals, settings, is_total=True)]
    lines += [f"{'P&R':>55}{'2P&R':>10}{'P&2R':>10}", f"{'F-MEASURES':<45}{_f_measures(totals.get(ALL, ZERO))}"]
    if settings.kind is Kind.NE:
        lines += _entity_tables(totals, settings)
    return "\n".join(lines) + "\n"


def percentages(tally: Tally) -> tuple[int, ...]:
    """REC, PRE, UND, OVG, SUB and ERR, with the scorer's single-precision steps, which decide exact halves."""

    def printed(part: int, whole: int, rounds_quotient: bool) -> int:
        quotient = part / whole if whole else 0
        return int(_single(100 * (_single(quotient) if rounds_quotient else quotient)) + 0.5)

    wrong = tally.inc + tally.mis + tally.spu
    return (
        printed(tally.cor, tally.pos, True),
        printed(tally.cor, tally.act, False),
        printed(tally.mis, tally.pos, True),
        printed(tally.spu, tally.act, True),
        printed(tally.inc, tally.cor + tally.inc, False),
        printed(wrong, tally.cor + wrong, True),
    )


def _single(number: float) -> float:
    rounded: float = struct.unpack("f", struct.pack("f", number))[0]
    return rounded


def _tallies(run: ScoredRun, units: Sequence[str]) -> Mapping[str, Tally]:
    return {row.measure: as_tally(row.counts) for row in run.rows_of(units)}


def _row(label: str, tally: Tally) -> str:
    return _ROW % (label, *tally.numbers, *percentages(tally))


def _f_measures(tally: Tally) -> str:
    scores = score(as_counts(tally))
    return "".join(f"{100 * scores[name] if tally.f >= 0 else -1:10.2f}" for name in ("f1", "f_2pr", "f_p2r"))


def _slot_table(tallies: Mapping[str, Tally], settings: Settings, is_total: bool) -> Iterator[str]:
    yield from _HEADER
    for owner in settings.classes:
        yield _row(owner.name, tallies.get(owner.name, ZERO))
        for slot in owner.slots:
            row = f"{owner.name}:{slot.name}"
            if slot.scored and (is_total or row in tallies):
                yield _row(f"  {slot.name}", tallies.get(row, ZERO))
    yield from (_RULE, _row("ALL OBJECTS" if is_total else "TOTAL", tallies.get(ALL, ZERO)), _RULE)
    if settings.kind is Kind.ST:
        yield from (_row("TEXT FILTER", tallies.get(TEXT_FILTER, ZERO)), _RULE)


def _entity_tables(tallies: Mapping[str, Tally], settings: Settings) -> Iterator[str]:
    yield from ("", " * * * TASK SUBCATEGORIZATION SCORES * * *", *_HEADER)
    for owner in settings.classes:
        yield f"{owner.name.capitalize()}:"
        for name in subcategories(owner.label):
            yield _row(f"  {name}", tallies.get(f"{owner.name}:type:{name}", ZERO))
        yield _RULE
    yield from ("", " * * * DOCUMENT SECTION SCORES * * *", *_HEADER)
    for group in SECTION_GROUPS:
        yield from (_row(name, tallies.get(f"{SECTION}:{name}", ZERO)) for name in group)
        yield _RULE
    yield _RULE
