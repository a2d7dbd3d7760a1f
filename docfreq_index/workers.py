"""Choosing where the work is done."""

from docfreq_index.parallel import using

__all__ = ["using"]
