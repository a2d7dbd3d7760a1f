"""Lazy maps that keep their order: in threads, in processes, or on a Dask cluster."""

from docfreq_index.parallel.cluster import Scheduler, on_cluster, spread, using
from docfreq_index.parallel.local import at_once, batched, cores, map_in_processes, map_in_threads

__all__ = [
    "Scheduler",
    "at_once",
    "batched",
    "cores",
    "map_in_processes",
    "map_in_threads",
    "on_cluster",
    "spread",
    "using",
]
