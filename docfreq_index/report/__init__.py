"""A report for people to look at, and its plots by themselves."""

from docfreq_index.errors import needs_extra

with needs_extra("report"):
    from docfreq_index.report.page import write_report
    from docfreq_index.report.plots import Plots

__all__ = ["Plots", "write_report"]
