"""Does filtering help to find related SciPy functions, with a whole docstring as the query?

The judgments are SciPy's own: the functions that a docstring lists under "See Also".
"""

import re

from docfreq_index import Counts
from docfreq_index.demo_corpus import scipy_docstrings
from docfreq_index.experiment import Plan, run_experiment

documents = scipy_docstrings()
ids = {document.id for document in documents}
queries, qrels = {}, {}
for document in documents:
    if see_also := re.search(r"See Also\n-+\n(.*?)\n\n", document.text, re.DOTALL):
        package = document.id.rpartition(".")[0]
        named = ids & {f"{package}.{name}" for name in re.findall(r"\w+", see_also[1])}
        if related := named - {document.id}:
            queries[document.id] = document.text
            qrels[document.id] = dict.fromkeys(related, 1)

plan = Plan(
    ["keep", "demote", {"method": "shingles", "sweep": {"shingle_length": [4, 8]}}],
    measures=["nDCG@10"],
    depth=10,
    leave_out_own=True,
)
result = run_experiment(Counts.from_documents(documents), queries, qrels, plan)
for row in result.rows:
    print(f"{row['system']:26} nDCG@10 {row['nDCG@10']:.3f}  removed {row['postings removed']:.0%}")
print(result.verdict)
