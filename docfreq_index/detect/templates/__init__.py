"""The default method: find whole templates, and the evidence against each term.

1. `term_seeds` and `phrase_seeds` propose sets of documents that may share a template.
2. `order` says what such a set has in common beyond what language explains; `bags` does so from
   counts alone.
3. `search` takes that out of the corpus, and looks again in what is left.
4. `shared` spares what is content after all, `joining` gathers parts into templates, and `values`
   finds the words that fill them.
"""

from docfreq_index.detect.templates.method import find

__all__ = ["find"]
