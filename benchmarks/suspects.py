"""`docfreq suspects` on Reuters beside scikit-learn's CountVectorizer, each as a whole process."""

import sys

from benchmarks.harness import DOCFREQ, data_folder, header, row, usage

ROUNDS = 5
PEER = """
import gzip, json, sys
from sklearn.feature_extraction.text import CountVectorizer
lines = gzip.open(sys.argv[1], "rt", encoding="utf-8")
CountVectorizer(max_df=0.4).fit_transform(json.loads(line)["text"] for line in lines)
"""


def main() -> None:
    source = data_folder() / "reuters" / "docs.jsonl.gz"
    jobs = {"suspects": (DOCFREQ, "suspects"), "CountVectorizer": (sys.executable, "-c", PEER)}
    rounds = [[usage(*command, source) for command in jobs.values()] for _ in range(ROUNDS)]
    header("Whole process", "Seconds", "CPU seconds", "Peak MB")
    for name, runs in zip(jobs, zip(*rounds, strict=True), strict=True):
        seconds, cpu, megabytes = zip(*runs, strict=True)
        row(name, f"{min(seconds):.2f}", f"{min(cpu):.2f}", f"{max(megabytes):.0f}")


if __name__ == "__main__":
    main()
