"""Scoring MUC's scenario templates, whole processes. The official scorer does not run here, so there is no peer."""

import re

from tests.benchmarks.timing import OFFKEY, Figure, not_measured, process_cost
from tests.support import DATA

FILES = DATA / "muc/generated/st.key", DATA / "muc/generated/st.sysA.response"


def repeated(folder, times):
    """Each copy has document numbers of its own."""
    paths = [folder / f"{times}-{path.name}" for path in FILES]
    for original, path in zip(FILES, paths, strict=True):
        content = original.read_text(encoding="utf-8")
        copies = (re.sub(r"(?<=-)\d{10}(?=-)", rf"\g<0>{copy:03}", content) for copy in range(times))
        path.write_text("".join(copies), encoding="utf-8")
    return paths


def measure(folder):
    if not DATA.is_dir():
        yield not_measured("MUC scoring")
        return
    small = process_cost([*OFFKEY, "score", *FILES])
    yield Figure("MUC ST, 100 documents", f"{small.seconds:.2f} s", "≤ 1 s", small.seconds <= 1)
    # From 1,000 to 10,000 is the harder test, since starting up is then a small part of the time.
    for times in (10, 100):
        large = process_cost([*OFFKEY, "score", *repeated(folder, times)], repeats=3 if times == 10 else 1)
        ratio = large.seconds / small.seconds
        measured = f"{ratio:.1f}× the time ({large.seconds:.2f} s, {large.megabytes:.0f} MB)"
        yield Figure(f"MUC ST, {times * 100:,} documents against {times * 10:,}", measured, "≤ 12×", ratio <= 12)
        small = large
