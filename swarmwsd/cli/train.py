"""`swarmwsd train`: a model and its report from a table of sentence, word and sense."""

import argparse
import json
import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from swarmwsd.cli.language import add_language_options, normalizer_from
from swarmwsd.errors import InputError
from swarmwsd.training.catalogue import DEFAULT, MODELS

if TYPE_CHECKING:
    from swarmwsd.training.results import Comparison

MODEL_HELP = f"MODEL[:PRESET,SETTING=VALUE,...], where MODEL is one of: {', '.join(MODELS)}"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", metavar="DIR", required=True, help="the model folder, with report.html"
    )
    parser.add_argument("--model", default=DEFAULT, help=f"{MODEL_HELP} (default: {DEFAULT})")
    add_training_options(parser)


def run(args: argparse.Namespace) -> None:
    from swarmwsd.report.training import write_report
    from swarmwsd.training import train

    result = train(args.table, args.output, model=args.model, **training_options(args))
    report = Path(args.output, "report.html")
    write_report(result, report)
    show(result, args.json)
    print(f"Wrote {report}. Use the model with: --fitness {args.output}", file=sys.stderr)


def add_training_options(parser: argparse.ArgumentParser) -> None:
    """Add what `train` and `compare` share."""
    add = parser.add_argument
    add("table", help="columns sentence, word, sense; optionally start, end, split")
    add("--inventory", metavar="FILE", help="senses and glosses (default: the table's labels)")
    add("--base", metavar="HUB_ID|DIR", help="the pretrained encoder (default: by language)")
    add("--raw-text", metavar="FILE", action="append", default=[], help="text to pretrain on")
    add("--analyzer", metavar="DIR", help="a model from `morph train`, to find more word forms")
    add("--set", metavar="SETTING=VALUE", action="append", default=[], help="such as epochs=5")
    add("--seed", type=int, help="of the split and of training (default: 0)")
    add("--json", action="store_true", help="print the measures as JSON")
    add_language_options(parser)


def training_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments that those options stand for."""
    own = {"inventory": args.inventory, "normalizer": normalizer_from(args)}
    own |= {"raw_text": args.raw_text, "lemmatizer": None}
    if args.analyzer:
        from swarmwsd.morphology import MorphModel

        own["lemmatizer"] = MorphModel.load(args.analyzer)
    settings = {name: value for name in ("base", "seed") if (value := vars(args)[name]) is not None}
    for text in args.set:
        name, is_setting, value = text.partition("=")
        if not is_setting or name in (*own, "table", "output", "model", "models"):
            raise InputError(f"--set takes a model's SETTING=VALUE, such as epochs=5, not {text!r}")
        settings[name] = value
    return own | settings


def show(result: "Comparison", as_json: bool) -> None:
    """Print each model's test measures."""
    from swarmwsd.report.training import NO_TEST, summary_frame

    if as_json:
        records = [
            {k: None if isinstance(v, float) and math.isnan(v) else v for k, v in record.items()}
            for record in result.summary()
        ]
        print(json.dumps({"test_rows": len(result.test), "models": records}, ensure_ascii=False))
    elif not result.test:
        print(NO_TEST)
    else:
        frame = summary_frame(result)[["Accuracy", "Macro-F1", "Tail F1", "McNemar p", "Seconds"]]
        print(f"On {len(result.test):,} test rows:")
        print(
            frame.rename_axis(None).to_string(
                float_format="{:.1f}".format, formatters={"McNemar p": "{:.2g}".format}, na_rep="-"
            )
        )
