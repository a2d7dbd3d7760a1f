"""The two papers' quantities, on the docstrings of the installed SciPy."""

import numpy as np
from scipy import linalg, optimize, signal, stats

from docfreq_index import Counts, PolyaMixture
from docfreq_index.models import Histograms, Katz, compare_models, repeat_probabilities

modules = linalg, optimize, signal, stats
texts = {getattr(module, name).__doc__ for module in modules for name in module.__all__}
counts = Counts.from_texts(sorted(filter(None, texts)))

print("P(k+1 given k) for k = 1..4, and the model that fits best")
words = ["matrix", "parameters"]
histograms = Histograms(counts.matrix)[[counts.column(word) for word in words]]
curves, decay = repeat_probabilities(histograms, 4), Katz.fit(histograms).decay
fits = compare_models(histograms, "likelihood")
for row, word in enumerate(words):
    best = min(fits, key=lambda name: fits[name].aic[row])
    print(f"  {word:11} {np.round(curves[row, 1:], 2)}  Katz: {decay[row]:.2f}  best: {best}")

print("Partners of 'filter' by MI_df")
for partner in counts.partners("filter", 5, min_cf=50):
    print(f"  {partner.term:12} {partner.mi_df:.2f} bits, in {partner.pair_df} documents")

print("Documents with both words")
model = PolyaMixture(n_components=20, random_state=0).fit(counts.matrix)
for a, b in ("filter", "frequency"), ("filter", "hypothesis"):
    mixture = model.df(counts.column(a), counts.column(b))
    independence = counts.df(a) * counts.df(b) / len(counts)
    print(f"  {a}, {b}: {counts.df(a, b)} (mixture {mixture:.1f}, independence {independence:.1f})")
