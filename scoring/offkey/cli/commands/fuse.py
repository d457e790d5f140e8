"""`offkey fuse`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from offkey.campaigns.fusing import fuse
from offkey.cli.options import format_option, with_wildcards_expanded
from offkey.cli.printing import print_json, print_line, print_table, print_tsv, progress_line, report
from offkey.model.fusion import FaultyBundles, Fusion, fusion_records
from offkey.model.measure import score_title
from offkey.model.records import Record, problem_record

_MOST_ERRORS = 50


@click.command("fuse")
@click.argument("bundles", metavar="BUNDLE...", nargs=-1, required=True, callback=with_wildcards_expanded)
@click.option("--key", required=True, metavar="KEY", help="The key of the development segments.")
@click.option("-o", "--output", required=True, metavar="FOLDER", type=Path, help="Where to write the submit files.")
@click.option("--encoding", metavar="NAME", help="That of the files that are not Unicode.")
@format_option
def command(bundles: tuple[str, ...], key: str, output: Path, encoding: str | None, output_format: str) -> int:
    """Fuse subsystems' score bundles into submit files.

    Also tests each subsystem alone and all but one, to show which to submit.
    """
    try:
        with progress_line() as progress:
            fusion = fuse(bundles, key, output, encoding, progress)
    except FaultyBundles as faulty:
        report(faulty.errors[:_MOST_ERRORS])
        raise
    if output_format == "json":
        print_json(_record(fusion))
    elif output_format == "tsv":
        print_tsv(fusion_records(fusion))
    else:
        _print(fusion)
    return report(fusion.problems)


def _record(fusion: Fusion) -> Record:
    return {
        "task": fusion.task,
        "signature": fusion.signature,
        "systems": [{**candidate._asdict(), "mean": candidate.mean} for candidate in fusion.candidates],
        "sanity": fusion.sanity,
        "files": list(map(str, fusion.files)),
        "problems": list(map(problem_record, fusion.problems)),
    }


def _print(fusion: Fusion) -> None:
    for condition in fusion.sanity:
        candidates = [candidate for candidate in fusion.candidates if candidate.condition == condition]
        together = candidates[0]
        jacks = [(str(number), costs) for number, costs in enumerate(together.jacks, 1)]
        _print_costs(f"{together.name}, {condition} set, on each test jack", "Jack", [*jacks, ("mean", together.mean)])
        if len(candidates) > 1:
            ranked = sorted(((each.name, each.mean) for each in candidates), key=lambda row: list(row[1].values()))
            _print_costs(f"Each choice of subsystems, {condition} set, best mean first", "System", ranked)
    _print_costs("The sanity submission (optimistic: it only tests the plumbing)", "Set", list(fusion.sanity.items()))
    print_line(f"Wrote {', '.join(file.name for file in fusion.files)} in {fusion.files[0].parent}")
    print_line(f"{fusion.signature} (the back end is our reading)")


def _print_costs(title: str, heading: str, rows: Sequence[tuple[str, Mapping[str, float]]]) -> None:
    names = list(rows[0][1])
    print_line(title)
    cells = ([name, *(f"{cost:.4f}" for cost in costs.values())] for name, costs in rows)
    print_table([heading, *map(score_title, names)], cells, "<" + ">" * len(names))
    print_line()
