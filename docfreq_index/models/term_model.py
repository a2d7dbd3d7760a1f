"""The one interface of the models of a single term's counts."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, replace
from functools import reduce
from typing import ClassVar, Literal, Self

import numpy as np

from docfreq_index.arrays import Floats, Ints
from docfreq_index.errors import InputError
from docfreq_index.models.histograms import Histograms

type Method = Literal["moments", "likelihood"]


@dataclass(frozen=True)
class TermModel(ABC):
    """A distribution of counts for each term. Every field is an array with a value a term."""

    name: ClassVar[str]
    n_parameters: ClassVar[int] = 2

    @classmethod
    def fit(cls, histograms: Histograms, method: Method = "moments") -> Self:
        """Fit all terms at once: by moments, as the papers do, or by maximum likelihood."""
        if method not in ("moments", "likelihood"):
            raise InputError(f"method is 'moments' or 'likelihood', not {method!r}")
        if not histograms.n_documents:
            raise InputError("there are no documents to fit a model to")
        # A term that is absent, or in every document, passes through 0/0 on the way to its limit.
        with np.errstate(divide="ignore", invalid="ignore"):
            return cls._fit(histograms, method)

    @classmethod
    @abstractmethod
    def _fit(cls, histograms: Histograms, method: Method) -> Self: ...

    @abstractmethod
    def _log_pmf(self, k: Ints) -> Floats:
        """ln P(k), with k broadcast against the terms."""

    def __getitem__(self, columns: Ints | list[int]) -> Self:
        """The model of some of the terms."""
        return replace(self, **{f.name: getattr(self, f.name)[columns] for f in fields(self)})

    def pmf(self, max_k: int) -> Floats:
        """P(k): terms × k, for k = 0..max_k. Times N, this is the model's df_exactly."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.exp(self._log_pmf(np.arange(max_k + 1)[:, None])).T

    def independent_total(self, max_k: int) -> Floats:
        """P(every term occurs, and k times in all) if they are independent, for k = 0..max_k."""
        present = self.pmf(max_k) * (np.arange(max_k + 1) > 0)
        return np.asarray(reduce(lambda a, b: np.convolve(a, b)[: max_k + 1], present))

    def log_likelihood(self, histograms: Histograms) -> Floats:
        """Σ df_exactly(k) · ln P(k), for each term."""
        seen = np.flatnonzero(histograms.exactly)
        cells = np.zeros(len(histograms.exactly))
        without = histograms.n_documents - histograms.df
        with np.errstate(divide="ignore", invalid="ignore"):
            cells[seen] = self[histograms.term[seen]]._log_pmf(histograms.k[seen])
            absent = without * self._log_pmf(np.zeros_like(without))
        return histograms.total(histograms.exactly * cells) + np.where(without > 0, absent, 0)
