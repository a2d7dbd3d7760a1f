"""`docfreq strip` on 100,000 and on a million documents: the whole process's time and memory."""

import json
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpora import FOOTER_SHARES, footers, news, write
from benchmarks.harness import DOCFREQ, header, measure, row

SIZES = (100_000, 1_000_000)


def shares_cut(path: Path, size: int) -> list[str]:
    """For each footer, the part of its carriers that have lost it."""
    middles = [" ".join(footer.split()[10:20]) for footer in footers(len(FOOTER_SHARES))]
    carriers: Counter[int | None] = Counter()
    cut: Counter[int] = Counter()
    with path.open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            carriers[footer := record["footer"]] += 1
            if footer is not None:
                cut[footer] += middles[footer] not in record["text"]
    assert carriers.total() == size
    return [f"{cut[footer]:,} of {carriers[footer]:,}" for footer in range(len(middles))]


def main() -> None:
    times = []
    footers_cut = (f"footer in {share:.2%} cut" for share in FOOTER_SHARES)
    header("documents", "MB", "seconds", "peak GB", *footers_cut)
    with TemporaryDirectory() as folder:
        source, target = Path(folder, "docs.jsonl"), Path(folder, "clean.jsonl")
        for size in SIZES:
            write(source, news(size))
            seconds, megabytes = measure(DOCFREQ, "strip", source, "-o", target)
            times.append(seconds)
            figures = (f"{size:,}", source.stat().st_size // 10**6, f"{seconds:.1f}")
            row(*figures, f"{megabytes / 1000:.2f}", *shares_cut(target, size))
    print(f"\nTen times the documents take {times[1] / times[0]:.1f}× the time (target 12×).")


if __name__ == "__main__":
    main()
