"""Score two methods on a benchmark, and test whether their difference is more than chance.

    python examples/score_benchmark.py [NAME.data.xml]

With no argument it uses the small model-labelled corpus beside this file.
`swarmwsd data get ALL` downloads the standard benchmark and prints its path.
"""

import sys
from pathlib import Path

from swarmwsd import Disambiguator
from swarmwsd.evaluation import compare, credits, evaluate, find_gold
from swarmwsd.formats.keys import read_keys

data = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "corpus/demo.data.xml"
gold = read_keys(find_gold(data))

outcomes = []
for fitness in ("bundled", "first-sense"):
    result = evaluate(Disambiguator(fitness), data, gold)
    low, high = result.interval
    print(f"{fitness:12} F1 {result.score.f1:.1f} ({low:.1f} to {high:.1f})")
    outcomes.append(credits(gold, result.answers))

test = compare(*outcomes)
print(f"difference {test.difference:+.1f}, p = {test.p_value:.4f}")
