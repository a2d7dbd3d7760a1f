"""`docfreq strip` on 100,000 and on a million documents: the whole process's time and memory.

After the data folder, name `local` or `dask` to run only that.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpora import FOOTER_SHARES, footers, news, write
from benchmarks.harness import DOCFREQ, Usage, header, own_usage, row, usage
from tests.scale.cluster import loopback_client

# The more documents are made of the same articles, the more of their text is shared. With a tenth
# of the articles, a tenth of the documents share as much as the million do.
CORPORA = {"100,000": (100_000, 1), "100,000, dense": (100_000, 10), "1,000,000": (1_000_000, 1)}


def locally(source: Path, target: Path) -> Usage:
    return usage(DOCFREQ, "strip", source, "-o", target)


def on_dask(source: Path, target: Path) -> Usage:
    """The command, the scheduler and two workers, with their CPU times and peaks added up."""
    with loopback_client(target.parent) as client:
        before = own_usage()[0]
        command = usage(
            DOCFREQ, "strip", source, "-o", target, "--scheduler", client.scheduler.address
        )
        cpu, megabytes = map(sum, zip(own_usage(), *client.run(own_usage).values(), strict=True))
    return Usage(command.seconds, command.cpu + cpu - before, command.megabytes + megabytes)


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
    ways = {"local": locally, "dask": on_dask}
    footers_cut = (f"Footer in {share:.2%} cut" for share in FOOTER_SHARES)
    header("Documents", "MB", "Run", "Seconds", "CPU seconds", "Peak GB", *footers_cut)
    with TemporaryDirectory() as folder:
        source, target = Path(folder, "docs.jsonl"), Path(folder, "clean.jsonl")
        for title, (size, every) in CORPORA.items():
            write(source, news(size, every=every))
            for name in sys.argv[2:] or ways:
                seconds, cpu, megabytes = ways[name](source, target)
                corpus = title, source.stat().st_size // 10**6
                figures = f"{seconds:.1f}", f"{cpu:.1f}", f"{megabytes / 1000:.2f}"
                row(*corpus, name, *figures, *shares_cut(target, size))


if __name__ == "__main__":
    main()
