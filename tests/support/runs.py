"""Runs made in memory, under rules that belong to no campaign."""

from offkey.model import FALSE_ALARM, HIT, MISS, Annotation, Judgment, Measure, Outcome, Rules, ScoredRun, Side, Span


def item(start, end=None, label="X", confidence=None, document="doc", **fields):
    spans = (Span(start, start + 1 if end is None else end),)
    return Annotation(document, label, spans, tuple(fields.items()), confidence=confidence)


def _judge_by(matches):
    def judge(unit, key, run):
        unmatched, judgments = list(key), []
        for ours in run:
            if found := next((theirs for theirs in unmatched if matches(theirs, ours)), None):
                unmatched.remove(found)
                judgments.append(Judgment(unit, Outcome.TP, (found,), (ours,), HIT))
            else:
                judgments.append(Judgment(unit, Outcome.FP, (), (ours,), FALSE_ALARM))
        return judgments + [Judgment(unit, Outcome.FN, (theirs,), (), MISS) for theirs in unmatched]

    return judge


def _overlap(one, other):
    return one.spans[0].start < other.spans[0].end and other.spans[0].start < one.spans[0].end


EXACT = Measure("exact", "Exact", _judge_by(lambda one, other: one.fingerprint == other.fingerprint))
OVERLAP = Measure("overlap", "Overlap", _judge_by(_overlap))


def side(name, annotations):
    units = {}
    for annotation in annotations:
        units.setdefault(annotation.document, []).append(annotation)
    return Side(name, units)


def scored(key, *runs, measure=EXACT, rules=Rules):
    """The runs are named a, b, c…"""
    key_side, shared = side("key", key), rules([measure])
    return [
        ScoredRun(key_side, side(chr(ord("a") + index), run), shared, measure, list(key_side.units), {})
        for index, run in enumerate(runs)
    ]


def counted_runs(*by_run, **measure):
    """Runs whose documents have the given Counts."""
    key = [item(0, document=f"d{index}") for index in range(len(by_run[0]))]
    runs = [[item(0, label=str(number), document=each.document) for each in key] for number in range(len(by_run))]

    def judge(unit, key, run):
        return [Judgment(unit, Outcome.TP, tuple(key), tuple(run), by_run[int(run[0].label)][int(unit[1:])])]

    return scored(key, *runs, measure=Measure("given", "Given", judge, **measure))
