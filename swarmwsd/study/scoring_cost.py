"""The time and memory that a fitness needs to score a data set, measured in a fresh process."""

import os
import time
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import replace

from swarmwsd.errors import require
from swarmwsd.study.corpora import Corpus, Source
from swarmwsd.study.grid import Model
from swarmwsd.study.landscapes import TextLandscape, make_fitness


def measure_scoring(landscape: TextLandscape) -> dict[str, float]:
    """Seconds to load the model and to score the data, and the process's peak memory in MB."""
    from joblib.externals.loky import ProcessPoolExecutor

    psutil = require("psutil", "report")
    with ProcessPoolExecutor(1) as pool:
        worker = psutil.Process(pool.submit(os.getpid).result())
        future = pool.submit(_score, landscape.model, landscape.source, landscape.corpus)
        peak = 0
        while True:
            with suppress(psutil.NoSuchProcess):  # the future says why it ended
                peak = max(peak, worker.memory_info().rss)
            if wait([future], timeout=0.01).done:
                return {**future.result(), "scoring_memory_mb": peak / 1e6}


def _score(model: Model, source: Source, corpus: Corpus) -> dict[str, float]:
    began = time.perf_counter()
    landscape = TextLandscape("", source, corpus, "", model, make_fitness(model, {}))
    document = next(d for d in corpus.documents if any(d.targets()))
    sentence, _ = next(document.targets())
    opening = Corpus([replace(document, sentences=(sentence,), memo={})], corpus.gold)
    next(replace(landscape, corpus=opening).cases(), None)  # models finish loading on first use
    loaded, cpu = time.perf_counter(), time.process_time()
    for _ in landscape.cases():
        pass
    return {
        "loading_seconds": loaded - began,
        "scoring_seconds": time.perf_counter() - loaded,
        "scoring_cpu_seconds": time.process_time() - cpu,
    }
