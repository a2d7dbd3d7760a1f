"""`docfreq strip` on 100,000 and on a million documents: the whole process's time and memory.

Each document is the first half of one Reuters article, a reference number of its own (so the
vocabulary keeps growing) and the second half of another article, both drawn at random. Some also
end with one of five footers, each of 30 random Reuters words.
"""

import json
import os
import random
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import header, row, texts

SIZES = (100_000, 1_000_000)
FOOTER_SHARES = (0.3, 0.1, 0.01, 0.001, 0.0001)


def write_corpus(path: Path, size: int, articles: list[str]) -> list[str]:
    """Returns the footers. A record's `footer` is the number of the one that it has, if any."""
    rng = random.Random(0)
    halves = [
        (text[:at], text[at:]) for text in articles if (at := text.find(" ", len(text) // 2)) > 0
    ]
    words = sorted({word for text in articles[:2000] for word in text.split() if word.isalpha()})
    footers = [" ".join(rng.sample(words, 30)) for _ in FOOTER_SHARES]
    choices, weights = [*range(len(footers)), None], [*FOOTER_SHARES, 1 - sum(FOOTER_SHARES)]
    with path.open("w", encoding="utf-8") as file:
        for number, footer in enumerate(rng.choices(choices, weights, k=size)):
            text = f"{rng.choice(halves)[0]} ref{number}{rng.choice(halves)[1]}"
            if footer is not None:
                text += f"\n{footers[footer]}"
            print(json.dumps({"id": number, "footer": footer, "text": text}), file=file)
    return footers


def strip(source: Path, target: Path) -> tuple[float, float]:
    """Seconds, and peak resident gigabytes. With the default analyzer there is one process."""
    command = [sys.executable, "-c", "from docfreq_index.cli import main; main()"]
    start = time.perf_counter()
    process = subprocess.Popen([*command, "strip", source, "-o", target])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("strip failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - start, usage.ru_maxrss * unit / 1e9


def shares_cut(path: Path, size: int, footers: list[str]) -> list[str]:
    """For each footer, the part of its carriers that have lost it."""
    middles = [" ".join(footer.split()[10:20]) for footer in footers]
    carriers: Counter[int | None] = Counter()
    cut: Counter[int] = Counter()
    with path.open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            carriers[footer := record["footer"]] += 1
            if footer is not None:
                cut[footer] += middles[footer] not in record["text"]
    assert carriers.total() == size
    return [f"{cut[footer]:,} of {carriers[footer]:,}" for footer in range(len(footers))]


def main() -> None:
    articles, times = texts("reuters"), []
    footers_cut = (f"footer in {share:.2%} cut" for share in FOOTER_SHARES)
    header("documents", "MB", "seconds", "peak GB (target 2)", *footers_cut)
    with TemporaryDirectory() as folder:
        source, target = Path(folder, "docs.jsonl"), Path(folder, "clean.jsonl")
        write_corpus(source, 1000, articles)
        strip(source, target)  # so that compiling is not timed
        for size in SIZES:
            footers = write_corpus(source, size, articles)
            seconds, peak = strip(source, target)
            times.append(seconds)
            figures = (f"{size:,}", source.stat().st_size // 10**6, f"{seconds:.1f}", f"{peak:.2f}")
            row(*figures, *shares_cut(target, size, footers))
    print(f"\nTen times the documents take {times[1] / times[0]:.1f}× the time (target 12×).")


if __name__ == "__main__":
    main()
