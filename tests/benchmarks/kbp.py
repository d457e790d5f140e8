"""Slot filling: scoring the largest real run, and reading a corpus of 200,000 generated documents."""

import gzip
import random
import sys
import time

from tests.benchmarks.timing import OFFKEY, Figure, in_turns, not_measured, process_cost
from tests.support import DATA

SFSCORE_CPU_SECONDS = 0.9
FILES, DOCUMENTS_IN_A_FILE, LINES = 40, 5_000, 10_000
DECOMPRESS = """
import gzip, pathlib, sys
for path in pathlib.Path(sys.argv[1]).glob("*.gz"):
    with gzip.open(path) as stream:
        while stream.read(1 << 20):
            pass
"""


def generate(folder):
    """Documents of about 3,000 characters, as newswire has. Some have accents, and a few an emoji."""
    rng = random.Random(0)
    words = ["".join(rng.choices("etaoinshrdlucmfwyp", k=rng.randint(2, 9))) for _ in range(20_000)]
    frequent = rng.choices(words, [1 / rank for rank in range(1, len(words) + 1)], k=200_000)
    paragraphs = [f"<P>\n{' '.join(rng.choices(frequent, k=55))}.\n</P>\n" for _ in range(20_000)]
    (folder / "corpus").mkdir()
    offsets = []
    for file in range(FILES):
        documents, position = [], 0
        for number in range(DOCUMENTS_IN_A_FILE):
            name = f"GEN_ENG_{file:02}.{number:04}"
            mark = "🎉" if rng.random() < 0.001 else "é" if rng.random() < 0.05 else "e"
            body = "".join(rng.choices(paragraphs, k=8))
            documents.append(f'<DOC id="{name}" type="story" >\nAda Lune, mayor. {mark}\n{body}</DOC>\n')
            offsets.append(f"{name}\t{file}.gz\t{position}\n")
            position += len(documents[-1]) + (mark == "🎉")
        (folder / f"corpus/{file}.gz").write_bytes(gzip.compress("".join(documents).encode(), compresslevel=4))
    (folder / "doc_offsets.txt").write_text("".join(offsets))
    cited = [line.split("\t")[0] for line in rng.sample(offsets, LINES)]
    lines = (
        f"Q{n // 100}\tper:title\tGen1\t{name}\tmayor\t51-55\t41-48\t41-{rng.randint(56, 300)}\t1\n"
        for n, name in enumerate(cited)
    )
    (folder / "run.tab").write_text("".join(lines))
    return sorted(cited)


def scoring():
    if not DATA.is_dir():
        yield not_measured("KBP scoring")
        return
    real = DATA / "kbp/real"
    key, run, slots = real / "assessments.tab", real / "lsv_output_2013.txt", real / "KBP2013_English_SF_slot-list"
    limit = SFSCORE_CPU_SECONDS / 2
    for command in (["score", key, run, "--slots", slots], ["as", "SFScore", run, key, f"slots={slots}", "trace"]):
        cpu = process_cost([*OFFKEY, *command], repeats=5).cpu_seconds
        yield Figure(f"KBP, lsv, `offkey {command[0]}`", f"{cpu:.2f} s of CPU", f"≤ {limit} s", cpu <= limit)


def snippets(folder):
    corpus, offsets, run = folder / "corpus", folder / "doc_offsets.txt", folder / "run.tab"
    indexing = process_cost([*OFFKEY, "snippets", run, "--text", corpus], repeats=1)
    commands = {
        "`as ShowTextForOffsets`": ["as", "ShowTextForOffsets", "SF", corpus, offsets, run],
        "`snippets` with --doc-offsets": ["snippets", run, "--text", corpus, "--doc-offsets", offsets],
        "`snippets` with the index": ["snippets", run, "--text", corpus],
    }
    once, *costs = in_turns(
        [sys.executable, "-c", DECOMPRESS, corpus], *([*OFFKEY, *each] for each in commands.values())
    )
    for name, cost in zip([*commands, "`snippets` while first indexing"], [*costs, indexing], strict=True):
        met = cost.cpu_seconds <= 1.5 * once.cpu_seconds and cost.megabytes < 300
        yield Figure(f"KBP corpus, {name}", cost_text(cost, once), "≤ 1.5×, < 300 MB", met)


def cost_text(cost, once):
    cpu, elapsed = cost.cpu_seconds / once.cpu_seconds, cost.seconds / once.seconds
    baseline = f"one decompression ({once.cpu_seconds:.1f} s)"
    return f"{cpu:.2f}× {baseline} in CPU, {elapsed:.2f}× elapsed, {cost.megabytes:.0f} MB"


def opening(folder, cited):
    """Each from a file that has not been read yet."""
    from PySide6.QtWidgets import QApplication

    from offkey_gui.application import configure
    from tests.support.driver import Driver

    application = QApplication.instance() or QApplication(["offkey", "-platform", "offscreen"])
    configure()
    ui = Driver().open(None, folder / "run.tab", text=folder / "corpus")
    ui.choose("Browse by", "Documents")
    samples = []
    for name in list({name.partition(".")[0]: name for name in cited}.values())[::-4]:
        started = time.perf_counter()
        ui.state.show_shelf(name)
        ui.settle()
        samples.append(time.perf_counter() - started)
        assert ui.state.run.documents[name].is_loaded
    ui.close()
    application.processEvents()
    slowest = max(samples)
    return Figure("KBP corpus, a document opens in the window", f"{slowest:.2f} s at most", "≤ 0.5 s", slowest <= 0.5)


def measure(folder):
    yield from scoring()
    cited = generate(folder)
    yield from snippets(folder)
    yield opening(folder, cited)
