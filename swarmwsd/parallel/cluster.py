"""A joblib back end for a Dask cluster.

joblib's own Dask back end scatters large arguments, which are lost with the worker that holds
them; it never hears of a task that kills its workers; and on a one-thread cluster it runs the
jobs locally. This one submits self-contained tasks, which the scheduler can always repeat.
"""

import logging
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from joblib import ParallelBackendBase
from threadpoolctl import threadpool_limits

from swarmwsd.errors import InputError, SwarmWSDError, require

distributed = require("distributed", "dask")
cloudpickle = require("cloudpickle", "dask")

WAIT_SECONDS = 10


class Cluster(ParallelBackendBase):
    """Runs joblib's batches through a connected `distributed.Client`."""

    supports_retrieve_callback = True

    def __init__(self, client: Any) -> None:
        super().__init__(nesting_level=0)
        self.client = client
        self._running: set[Any] = set()

    def effective_n_jobs(self, n_jobs: int) -> int:
        with _explained():
            return max(2, sum(self.client.nthreads().values()))  # with 1, joblib stays at home

    def submit(self, func: Callable[[], Any], callback: Any = None) -> Any:
        # As bytes, so that the scheduler does not load the models that the job refers to.
        future = self.client.submit(_call, cloudpickle.dumps(func), pure=False)
        self._running.add(future)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, out: Any) -> Any:
        self._running.discard(out)
        with _explained():
            return out.result()

    def abort_everything(self, ensure_ready: bool = True) -> None:
        for future in list(self._running):
            future.release()


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    """The cluster whose scheduler is at `address`, once it has a worker."""
    try:
        client = distributed.Client(address, timeout=WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    try:
        try:
            client.wait_for_workers(1, timeout=6 * WAIT_SECONDS)
        except TimeoutError as error:
            raise InputError(f"the Dask scheduler at {address} has no workers") from error
        yield Cluster(client)
    finally:
        # Closing a client that has lost its scheduler logs tracebacks of its own internals.
        with distributed.utils.silence_logging_cmgr(logging.CRITICAL):
            client.close()


def _call(job: bytes) -> Any:
    with threadpool_limits(1):
        return pickle.loads(job)()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except distributed.KilledWorker as error:
        raise SwarmWSDError("one job ended several Dask workers; they may lack memory") from error
    except (CancelledError, distributed.comm.CommClosedError) as error:
        raise SwarmWSDError("the connection to the Dask scheduler was lost") from error
