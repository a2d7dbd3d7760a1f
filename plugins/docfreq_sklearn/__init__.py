"""A scikit-learn transformer that takes template occurrences out of a matrix of counts."""

from docfreq_sklearn.transformer import TemplateFilter

__all__ = ["TemplateFilter"]
