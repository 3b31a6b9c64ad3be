"""Comparing optimisers on the same problems: a grid of runs, stored, analysed and reported.

Example:
    results = run_study(load_study("examples/studies/small.toml"), "out")
    results.runs  # a DataFrame, as in out/runs.csv
"""

from swarmwsd.study.grid import Study, load_study
from swarmwsd.study.plugins import load_plugins
from swarmwsd.study.results import Results
from swarmwsd.study.runner import run_study

__all__ = ["Results", "Study", "load_plugins", "load_study", "run_study"]
