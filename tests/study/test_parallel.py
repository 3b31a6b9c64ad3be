"""Local processes, and a real Dask scheduler with two worker processes on loopback."""

import itertools
import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import pandas as pd
import pytest
from distributed import Client, LocalCluster
from threadpoolctl import threadpool_info, threadpool_limits

from swarmwsd import Disambiguator
from swarmwsd.errors import InputError, SwarmWSDError
from swarmwsd.fitness.prior import Prior
from swarmwsd.formats.raganato import read_raganato
from swarmwsd.parallel import AHEAD, cluster, parallel_map
from swarmwsd.parallel.blas import one_blas_thread
from swarmwsd.search import get_optimizer
from swarmwsd.study import load_study, run_study

WORKER = """
import asyncio, sys
from distributed import Worker
async def serve():
    options = dict(host="127.0.0.1", dashboard_address="127.0.0.1:0", memory_limit=0)
    async with Worker(sys.argv[1], nthreads=1, local_directory=sys.argv[2], **options) as worker:
        await worker.finished()
asyncio.run(serve())
"""


@pytest.fixture(scope="module")
def workers(tmp_path_factory):
    """A context with the scheduler's address, in which two workers are up and one must die."""
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    processes = []
    with (
        LocalCluster(n_workers=0, **options) as local,
        Client(local, set_as_default=False) as client,
    ):
        command = [sys.executable, "-c", WORKER, local.scheduler_address]

        @contextmanager
        def alive(count, deaths=0):
            while sum(process.poll() is None for process in processes) < count:
                folder = tmp_path_factory.mktemp("worker")
                processes.append(subprocess.Popen([*command, folder], stderr=subprocess.DEVNULL))
            client.wait_for_workers(count, timeout=120)
            yield local.scheduler_address
            assert len(client.nthreads()) == count - deaths

        try:
            yield alive
        finally:
            for process in processes:
                process.kill()
                process.wait()


def fuse(marker, calls):
    """A function that kills the first worker to call it so many times, and does nothing here."""
    home = os.getpid()

    def burn():
        if os.getpid() != home:
            with open(f"{marker}.{os.getpid()}", "a") as tally:  # noqa: PTH123
                burnt = tally.write("x") and tally.tell() >= calls
            if burnt:
                try:
                    os.close(os.open(marker, os.O_CREAT | os.O_EXCL))
                except FileExistsError:
                    return
                os.kill(os.getpid(), 9)

    return burn


def test_local_processes_are_lazy_and_ordered():
    source = itertools.count()
    results = parallel_map(lambda n: (n * n, os.getpid()), source, n_jobs=2)
    squares, pids = zip(*itertools.islice(results, 4 * AHEAD), strict=True)
    assert squares == tuple(n * n for n in range(4 * AHEAD))
    assert os.getpid() not in pids
    assert next(source) == 4 * AHEAD
    with pytest.raises(InputError, match="jobs must be"):
        parallel_map(str, [], n_jobs=0)


def test_a_study_survives_the_death_of_a_worker(workers, settings, tmp_path, untimed):
    burn, drso = fuse(str(tmp_path / "died"), 8), get_optimizer("drso", population=10)

    class Fused(type(drso)):
        def run(self, search):
            burn()
            drso.run(search)

    study = load_study(settings | {"optimizer": "fused", "seeds": 5}, plugins={"fused": Fused})
    local = run_study(study, tmp_path / "local", figures=None)
    with workers(2, deaths=1) as address:
        remote = run_study(study, tmp_path / "remote", scheduler=address, figures=None)
    pd.testing.assert_frame_equal(untimed(remote), untimed(local))
    pd.testing.assert_frame_equal(remote.curves, local.curves)


def test_tagging_survives_the_death_of_a_worker(workers, demo, tmp_path):
    burn = fuse(str(tmp_path / "died"), 20)

    class Fused:
        def score(self, choices):
            burn()
            return Prior(rank=1.0).score(choices)

    wsd, documents = Disambiguator(Fused()), list(read_raganato(demo)) * 15
    with workers(2, deaths=1) as address:
        remote = list(wsd.pipe(documents, scheduler=address))
    assert remote == list(wsd.pipe(documents[:4])) * 15


def test_one_worker_runs_the_jobs_on_one_thread_and_returns_errors(workers):
    def job(n):
        import numpy  # noqa: F401
        from threadpoolctl import threadpool_info

        if n:
            raise InputError("a bad item")
        return os.getpid(), {pool["num_threads"] for pool in threadpool_info()}

    with workers(1) as address:
        ((pid, threads),) = parallel_map(job, [0], scheduler=address)
        assert (pid != os.getpid(), threads) == (True, {1})
        with pytest.raises(InputError, match="a bad item"):
            list(parallel_map(job, [0, 1], scheduler=address))


def test_an_absent_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "WAIT_SECONDS", 0.2)
    with socket.socket() as ours:  # bound, so that nobody else has the port, but not listening
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(SwarmWSDError, match="cannot reach a Dask scheduler at 127"):
            list(parallel_map(str, [1], scheduler=f"127.0.0.1:{ours.getsockname()[1]}"))


def test_the_last_to_leave_lifts_the_blas_limit():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before, first, second = threads(), one_blas_thread(), one_blas_thread()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert 1 in threads()
        assert threads() == before
