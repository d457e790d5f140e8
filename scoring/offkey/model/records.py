"""The values as plain records, for JSON, tables and frames. The names in them are promised to users."""

import math
from collections.abc import Mapping
from typing import Any, TypeAlias

from offkey.model.account import Account
from offkey.model.annotation import Annotation, Value, selected_text
from offkey.model.judgment import Judgment
from offkey.model.measure import Row
from offkey.model.problem import Problem
from offkey.model.scoring import ScoredRun
from offkey.model.statement import Speaker

Record: TypeAlias = dict[str, Any]


def row_record(row: Row) -> Record:
    counts = row.counts
    scores = {name: score if math.isfinite(score) else None for name, score in row.scores.items()}
    hits = {"key_hits": counts.key_hits, "run_hits": counts.run_hits}
    if "TN" in counts.extra:
        hits["tn"] = counts.extra["TN"]
    hits |= {name.lower(): row.columns[name] for name in row.tallies}
    return {"measure": row.measure, "key": counts.key, "run": counts.run, **hits, **scores}


def score_records(run: ScoredRun, per_document: bool = False) -> list[Record]:
    """A record for each row of the score table, or of each unit's table."""
    if per_document:
        return [
            {"name": run.name, "document": unit, **row_record(row)} for unit in run.units for row in run.rows_of([unit])
        ]
    return [{"name": run.name, **row_record(row)} for row in run.rows]


def problem_record(problem: Problem) -> Record:
    return {
        "severity": problem.severity.value,
        "file": problem.file or None,
        "line": problem.line,
        "document": problem.document or None,
        "message": problem.message,
        "code": problem.code.value,
    }


def account_record(account: Account) -> Record:
    def kinds(counts: Mapping[str, int]) -> list[Record]:
        return [{"what": what, "count": number} for what, number in counts.items()]

    return {
        "format": account.format,
        "encoding": account.encoding,
        "offsets": account.convention or "characters",
        "documents": account.documents,
        "annotators": list(account.annotators),
        "layers": dict(account.layers),
        "kept": kinds(account.kept),
        "unread": kinds(account.unread),
    }


def count_records(account: Account, labels: Mapping[str, int]) -> list[Record]:
    layers = {layer.value: number for layer, number in account.layers.items()}
    kinds = {"layer": layers, "label": labels, "kept": account.kept, "unread": account.unread}
    return [{"kind": kind, "what": what, "count": n} for kind, own in kinds.items() for what, n in own.items()]


def item_record(run: ScoredRun, annotation: Annotation) -> Record:
    grouped: dict[str, list[Any]] = {}
    for name, value in annotation.fields:
        if value is not None:
            grouped.setdefault(name, []).append(_value_record(value))
    return {
        "label": annotation.label,
        "spans": [[span.start, span.end] for span in annotation.spans],
        "text": selected_text(annotation, run.text(annotation.document)),
        "fields": {name: values if len(values) > 1 else values[0] for name, values in grouped.items()},
        "confidence": annotation.confidence,
        "file": annotation.file or None,
        "line": annotation.line,
    }


def _value_record(value: Value) -> Any:
    if isinstance(value, Annotation):
        return {"label": value.label, "spans": [[span.start, span.end] for span in value.anchors]}
    return value


def _decision_record(run: ScoredRun, judgment: Judgment) -> Record:
    return {
        "id": run.id_of(judgment),
        "unit": judgment.unit,
        "document": judgment.document or None,
        "outcome": judgment.outcome.value,
        "code": judgment.code or None,
        "cause": str(judgment.cause) or None,
        "reason": judgment.reason or None,
        "statement": str(Speaker(run).judgment(judgment)),
    }


def judgment_record(run: ScoredRun, judgment: Judgment) -> Record:
    return {
        **_decision_record(run, judgment),
        "key": item_record(run, judgment.key[0]) if judgment.key else None,
        "run": item_record(run, judgment.run[0]) if judgment.run else None,
    }


def flat_judgment_record(run: ScoredRun, judgment: Judgment) -> Record:
    """For tables that people read, so offsets are as the files spell them."""
    record = _decision_record(run, judgment)
    statement = record.pop("statement")
    for side, annotations in (("key", judgment.key), ("run", judgment.run)):
        first = annotations[0] if annotations else None
        record[f"{side}_label"] = first and first.label
        record[f"{side}_offsets"] = first and first.offsets
        record[f"{side}_text"] = first and selected_text(first, run.text(first.document))
    return {**record, "statement": statement}
