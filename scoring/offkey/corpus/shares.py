"""An input that holds several people's work: whose is read."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

from offkey.formats.format import Entry, Ledger, Reader, Share
from offkey.model import Code, OffkeyError
from offkey.model.wording import counted, listed

Work = Mapping[str, Mapping[str, Share]]
"""By annotator and document."""


def by_annotator(shares: Sequence[Share], ledger: Ledger) -> Work:
    """Of what one person handed in twice, the later counts."""
    work: defaultdict[str, dict[str, Share]] = defaultdict(dict)
    for share in shares:
        ledger.unread["earlier copy of a document"] += share.document in work[share.annotator]
        work[share.annotator][share.document] = share
    return dict(sorted(work.items()))


def shares_for(reader: Reader, wanted: Sequence[str], must_split: bool = False) -> Sequence[Share]:
    """Where each annotation names its author, a file is still one side until those names are asked for."""
    signers = {share.annotator for share in reader.signed_shares}
    is_one_side = len({share.annotator for share in reader.shares}) < 2
    is_asked = bool(signers.intersection(wanted)) or (must_split and len(signers) > 1)
    return reader.signed_shares if is_one_side and is_asked else reader.shares


def finished(reader: Reader, shares: Sequence[Share]) -> list[Share]:
    """Merely opening a document leaves a file, so unfinished work would count as having found nothing."""
    unfinished = [share for share in shares if share.progress == "unfinished"]
    if not unfinished or reader.opening.options.get("include_unfinished"):
        return list(shares)
    which = f"{counted(len(unfinished), 'document')} by {listed(sorted({each.annotator for each in unfinished}))}"
    if any(share.progress == "done" for share in shares):
        message = f"Left out as unfinished: {which}. --include-unfinished adds them."
        reader.ledger.report(Code.UNFINISHED, message, reader.source.label)
        return [share for share in shares if share.progress != "unfinished"]
    reader.ledger.report(
        Code.UNFINISHED, f"Nobody has finished, so work in progress is read: {which}.", reader.source.label
    )
    return list(shares)


def choose_annotator(reader: Reader) -> None:
    """Gives the reader the documents of one person, to be the key or a run."""
    opening = reader.opening
    wanted: Sequence[str] = opening.options.get("annotators") or ()
    shares = shares_for(reader, wanted)
    if not shares or (reader.documents and not wanted):
        return
    gold = next((share.annotator for share in shares if share.progress == "gold"), None)
    everyone = sorted({share.annotator for share in shares})
    if wanted[2:]:
        raise OffkeyError("Here --annotators takes one name, or two for the key and the run.")
    name = None if not wanted else wanted[0] if opening.is_key else wanted[-1]
    if (
        gold
        and opening.is_key
        and (not wanted or (len(wanted) == 1 and (opening.is_both_sides or name not in everyone)))
    ):
        name = gold
    if name not in everyone and len(everyone) == 1:
        if reader.documents:
            return
        name = everyone[0]
    shares = finished(reader, shares) if name != gold or gold is None else shares
    work = by_annotator(shares, reader.ledger)
    people = [each for each in work if each != gold]
    name = people[0] if name is None and len(people) == 1 else name
    if name is None:
        advice = "Choose with --annotators, or compare all with `offkey agree`."
        message = f"It holds the work of {listed(list(work), 20)}. {advice}"
        raise OffkeyError(message, reader.source.label, code=Code.SEVERAL_ANNOTATORS)
    if name not in work:
        message = f"It has no finished work by {name}. Its annotators: {listed(list(work), 20)}."
        raise OffkeyError(message, reader.source.label, code=Code.SEVERAL_ANNOTATORS)
    undone = sorted({share.document for share in reader.shares} - work[name].keys()) if opening.is_key else []
    reader.annotators = dict.fromkeys(filter(None, [name])) or _signers(reader)
    take(reader, work[name])
    reader.name = name if len(everyone) > 1 else reader.name
    reader.ledger.kept["document as someone else marked it"] += len(shares) - len(work[name])
    if undone:
        message = f"{name} did not do {counted(len(undone), 'document')}, so no run is scored there: {listed(undone)}."
        reader.ledger.report(Code.LEFT_OUT, message, reader.source.label)
        reader.documents |= dict.fromkeys(undone, lambda ledger: Entry((), is_declined=True))


def take(reader: Reader, own: Mapping[str, Share]) -> None:
    reader.documents = {name: share.read for name, share in own.items()}
    reader.own_files = {name: share.file for name, share in own.items() if share.file}
    reader.shares = reader.signed_shares = []


def take_everyone(reader: Reader) -> None:
    """For an account of all that it holds."""
    if not reader.shares or (reader.documents and len({share.annotator for share in reader.shares}) < 2):
        return
    work, together = by_annotator(reader.shares, reader.ledger), defaultdict(list)
    for share in (share for own in work.values() for share in own.values()):
        together[share.document].append(share)
    people = (share.annotator for share in finished(reader, reader.shares) if share.progress != "gold")
    reader.annotators = dict.fromkeys(filter(None, people)) or _signers(reader)
    reader.ledger.kept["curated document"] += sum(share.progress == "gold" for share in reader.shares)
    files = {share.document: share.file for share in reader.shares if share.file}
    take(
        reader,
        {name: Share("", name, partial(_read_together, own), file=files.get(name)) for name, own in together.items()},
    )


def _signers(reader: Reader) -> dict[str, None]:
    return dict.fromkeys(share.annotator for share in reader.signed_shares)


def _read_together(shares: Sequence[Share], ledger: Ledger) -> Entry | None:
    entries = list(filter(None, (share.read(ledger) for share in shares)))
    return entries[0]._replace(annotations=[a for each in entries for a in each.annotations]) if entries else None
