"""Steps for scikit-learn: one weighs the words of texts, and one filters a matrix of counts."""

from docfreq_sklearn.transformer import TemplateFilter
from docfreq_sklearn.vectorizer import WeightedVectorizer

__all__ = ["TemplateFilter", "WeightedVectorizer"]
