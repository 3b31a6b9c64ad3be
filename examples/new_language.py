"""Train a Swahili model from a table, write its report, and tag new text with it.

    python examples/new_language.py          # logistic regression: seconds, and no download
    python examples/new_language.py probe    # the default model, on pretrained encoders

The 54 sentences and 6 glosses in swahili/ are model-written and model-labelled. They show the
workflow, and are too few to measure anything.
"""

import sys
from pathlib import Path

import swarmwsd
from swarmwsd.report.training import write_report
from swarmwsd.text.normalize import Affix, Normalizer
from swarmwsd.training import train

data = Path(__file__).parent / "swahili"
rules = Normalizer(stop_words=["na", "kwa", "katika"], affixes=[Affix.parse("-ni")])  # mtoni: mto

result = train(
    data / "sentences.csv",
    "swahili-model",
    model=sys.argv[1] if len(sys.argv) > 1 else "logistic",
    inventory=data / "senses.csv",
    normalizer=rules,
)
write_report(result, "swahili-model/report.html")
print(f"{result.metrics.accuracy:.0f}% of {len(result.test)} held-out rows are right")

wsd = swarmwsd.Disambiguator(fitness="swahili-model")
for word in wsd("Wavuvi wanavua samaki mtoni. Mwindaji alimwona paa msituni."):
    print(f"{word.text}: {word.key} ({word.confidence:.2f}), {word.definition}")
