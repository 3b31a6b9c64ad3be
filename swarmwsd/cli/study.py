"""`swarmwsd study`: run a grid of optimisers and problems, and write its report."""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", metavar="STUDY.toml", type=Path, help="see examples/studies/")
    parser.add_argument(
        "-o",
        "--output",
        metavar="DIR",
        type=Path,
        required=True,
        help="gets report.html and runs.csv; a study that was stopped there resumes",
    )
    parser.add_argument(
        "--data", metavar="DIR", help="where to look for named data sets before the downloads"
    )
    parser.add_argument(
        "--plugin",
        metavar="FILE.py",
        action="append",
        default=[],
        help="run this file, and let the study name its optimisers, scorers and generators",
    )
    parser.add_argument(
        "--extend",
        action="store_true",
        help="resume with more or fewer data sets, fitnesses, optimisers or seeds",
    )
    parser.add_argument(
        "--figures", choices=["svg", "pdf"], default="svg", help="format of the files in figures/"
    )
    parser.add_argument(
        "-j", "--jobs", metavar="N", type=int, default=1, help="processes; -1 for one a core"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="search on this Dask cluster")


def run(args: argparse.Namespace) -> None:
    from swarmwsd.cli.terminal import print_columns
    from swarmwsd.report.page import cell
    from swarmwsd.study import findings, load_plugins, load_study, run_study

    study = load_study(args.study, data=args.data, plugins=load_plugins(args.plugin))
    results = run_study(
        study,
        args.output,
        n_jobs=args.jobs,
        scheduler=args.scheduler,
        extend=args.extend,
        figures=args.figures,
        progress=True,
    )
    rows = [["landscape", "optimiser", "gap %", "solved %", "F1", "F1 at optimum"]]
    for run in findings.means(results).itertuples():
        figures = (run.gap, run.solved, run.f1, run.f1_at_optimum)
        rows.append([run.landscape, run.optimizer, *(cell(value, ".2f") for value in figures)])
    print_columns(rows, "<<>>>>")
    print("", *findings.findings(results), sep="\n")
    print(f"\nWrote {args.output / 'report.html'} and {args.output / 'runs.csv'}")
