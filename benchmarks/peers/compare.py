"""swarmwsd.search against PyGAD, pymoo, mealpy and toulbar2, on one core and the same problems.

    pip install pygad pymoo pytoulbar2
    python benchmarks/peers/compare.py

mealpy pins an old NumPy, so the first run installs it into an environment of its own.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from libraries import PEERS, numpy_fitness

from swarmwsd.errors import LimitError
from swarmwsd.search import FunctionObjective, maximize
from swarmwsd.search.problems import clustered, frustrated

HERE = Path(__file__).resolve().parent
POPULATIONS = (100, 1000)


def mealpy_python():
    folder = HERE.parents[1] / ".venv-mealpy"
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not folder.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([python, "-m", "pip", "install", "-q", "mealpy==3.0.3"], check=True)
    return python


def run_peers(jobs, options):
    """{peer: one result for each (objective, population, seconds)}."""
    results, mealpy = {}, mealpy_python()
    with tempfile.TemporaryDirectory() as folder:
        files = [str(Path(folder, f"{number}.npz")) for number in range(len(jobs))]
        for file, (objective, *_) in zip(files, jobs, strict=True):
            np.savez(
                file, sizes=objective.sizes, unary=objective.unary, pairwise=objective.pairwise
            )
        for peer in PEERS:
            command = [mealpy if "mealpy" in peer else sys.executable, HERE / "libraries.py"]
            work = [[peer, file, *job[1:]] for file, job in zip(files, jobs, strict=True)]
            printed = subprocess.check_output(
                command + ["--cpu-time"] * options.cpu_time, input=json.dumps(work), text=True
            )
            results[peer] = json.loads(printed)
    return results


def ours(objective, name, **options):
    maximize(objective, name, max_evaluations=100)  # load the kernel
    return maximize(objective, name, **options)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(title, *columns):
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def speed(options):
    tables, seconds = frustrated(15), options.seconds / 2
    peers = run_peers([(tables, n, seconds) for n in POPULATIONS], options)
    rates = {
        peer: [run["evaluations"] / run["seconds"] for run in runs] for peer, runs in peers.items()
    }
    fastest = np.max(list(rates.values()), axis=0)
    for name in ("ga", "drso"):
        for n in POPULATIONS:
            function = numpy_fitness(tables.sizes, tables.unary, tables.pairwise, n)
            forms = {"tables": tables, "NumPy fitness": FunctionObjective(function, tables.sizes)}
            for form, objective in forms.items():
                result = ours(objective, name, population=n, max_seconds=seconds)
                rates.setdefault(f"{name}, {form}", []).append(result.evaluations / result.seconds)
    heading(
        "Evaluations a second, 15 variables (times the fastest peer)",
        "Optimiser",
        *(f"Population {n}" for n in POPULATIONS),
    )
    for name, measured in rates.items():
        row(name, *(f"{a:,.0f} ({a / b:.1f})" for a, b in zip(measured, fastest, strict=True)))


def quality(options):
    count, seconds = options.problems, options.seconds
    problems = [frustrated(d, seed=seed) for d in (50, 500) for seed in range(count)]
    peers = run_peers([(problem, 100, seconds) for problem in problems], options)
    found = {peer: [run["fitness"] for run in runs] for peer, runs in peers.items()}
    for name in ("memetic", "anneal", "ascent", "ga", "drso"):
        found[name] = [ours(problem, name, max_seconds=seconds).fitness for problem in problems]
    heading(
        f"Mean fitness on {count} frustrated problems after {seconds:g} s each",
        *("Optimiser", "50 variables", "500 variables"),
    )
    for name, values in found.items():
        row(name, *(f"{mean:,.1f}" for mean in np.reshape(values, (2, -1)).mean(axis=1)))


def toulbar2(objective):
    import pytoulbar2

    model = pytoulbar2.CFN(resolution=6, verbose=-1)
    spans = np.split(np.arange(len(objective.unary)), objective.offsets[1:-1])
    for i, span in enumerate(spans):
        model.AddVariable(f"x{i}", range(len(span)))
        model.AddFunction([i], (-objective.unary[span]).tolist())
        for j in range(i):
            model.AddFunction(
                [j, i], (-objective.pairwise[np.ix_(spans[j], span)]).ravel().tolist()
            )
    began = time.perf_counter()
    solution = model.Solve()[0]
    return objective(solution)[0], time.perf_counter() - began


def proofs(_options):
    heading("Seconds to prove the optimum", "Problem", "exact", "toulbar2", "Same optimum")
    maximize(frustrated(8), "exact", max_evaluations=10**9)
    cases = [(frustrated, d) for d in (10, 15, 18)] + [(clustered, 20)]
    for make, d in cases:
        optimum, seconds = toulbar2(objective := make(d))
        try:
            result = maximize(objective, "exact")
        except LimitError:
            row(f"{make.__name__}({d})", "refused", f"{seconds:.3f}", "")
        else:
            same = "yes" if abs(result.fitness - optimum) < 1e-3 else "NO"
            row(f"{make.__name__}({d})", f"{result.seconds:.3f}", f"{seconds:.3f}", same)


def main():
    parts = {part.__name__: part for part in (speed, quality, proofs)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--seconds", type=float, default=1.0, help="the length of each run")
    parser.add_argument("--problems", type=int, default=3, help="of each size, for quality")
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is not idle")
    options = parser.parse_args()
    if options.cpu_time:
        time.perf_counter = time.process_time
    for name in [options.only] if options.only else parts:
        parts[name](options)


if __name__ == "__main__":
    main()
