"""Build the bundled model from its recipe. An interrupted run resumes."""

import argparse
import tomllib
from pathlib import Path

from swarmwsd.evaluation.benchmark import find_gold
from swarmwsd.fitness.tuning import Labelled
from swarmwsd.formats.keys import read_keys
from swarmwsd.formats.raganato import read_raganato
from swarmwsd.formats.semcor import read_semcor
from swarmwsd.training.bundled.recipe import build

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m swarmwsd.training.bundled", description=__doc__)
    parser.add_argument("recipe", type=Path)
    parser.add_argument("development", type=Path, help="semeval2007.data.xml, beside its keys")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    args = parser.parse_args()
    gold = read_keys(find_gold(args.development))
    outside = [Labelled.of(document, gold) for document in read_raganato(args.development)]
    recipe = tomllib.loads(args.recipe.read_text(encoding="utf-8-sig"))
    checkpoint = args.output.resolve().with_name(f".{args.output.name}.checkpoint")
    build(recipe, list(read_semcor()), outside, args.output, checkpoint)
    checkpoint.unlink(missing_ok=True)
