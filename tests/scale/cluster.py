"""A Dask cluster of two processes that never leaves this machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

HOST = "127.0.0.1"


@contextmanager
def loopback_client(folder: Path) -> Iterator[object]:
    from distributed import Client, LocalCluster

    # Every address is spelt out: left to its defaults, Dask looks for an outside one.
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        protocol="tcp://",
        host=HOST,
        scheduler_port=0,
        dashboard_address=None,
        worker_dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": f"{HOST}:0"},
        local_directory=folder,
    )
    with cluster, Client(cluster, set_as_default=False) as client:
        yield client
