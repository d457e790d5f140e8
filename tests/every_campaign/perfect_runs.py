"""A key's own answers as a run. Most campaigns write both in one format; the others need rewriting."""

import gzip
from pathlib import Path


def key_as_run(inputs, folder):
    if inputs.task == "muc":
        # The MUC scorer counts a right answer to an optional pointer as spurious.
        return inputs._replace(runs=(inputs.key,), options={**inputs.options, "intended_rules": True})
    rewrite = {"assessments.tab": _responses, "eval.key": _trials, "OPL.test.tab": _predictions}.get(
        Path(inputs.key).name
    )
    if rewrite is None:
        return inputs._replace(runs=(inputs.key,))
    lines = Path(inputs.key).read_text(encoding="utf-8").splitlines()
    for name, rows in rewrite([line.split("\t") for line in lines], inputs).items():
        (folder / name).write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    return inputs._replace(runs=(str(folder),))


def _responses(assessments, inputs):
    """One correct response from each class of equivalent answers."""
    classes = {(row[1], row[11]): row for row in assessments if row[10] in "CR"}
    return {"run.tab": [[*row[1].split(":", 1), "Key", *row[2:7], "1.0"] for row in classes.values()]}


def _trials(segments, inputs):
    spoken = dict(row[0].split()[:2] for row in segments)
    rows = []
    for line in gzip.decompress(Path(inputs.runs[0]).read_bytes()).decode().splitlines():
        test, target, condition, segment, *_ = line.split()
        rows.append(
            [
                test,
                target,
                condition,
                segment,
                *(("T", "9") if target.lower() in spoken[segment].split(".") else ("F", "-9")),
            ]
        )
    return {"run.submit": rows}


def _predictions(tuples, inputs):
    def first(cell):
        return cell.strip('"').split(",")[0]

    true = [list(map(first, row)) for row in tuples if row[-1] == "1"]
    return {
        f"run.{half}.tab": [[row[0], row[4], *row[1:3], row[column], *row[1:3], "1"] for row in true]
        for half, column in (("PL", 5), ("PO", 3))
    }
