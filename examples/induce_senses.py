"""Find the senses of a word in raw text, name them, and tag new text with the swarm.

python examples/induce_senses.py                      # a small text that it makes up
python examples/induce_senses.py FILE [WORD ...]      # your own, in any language
"""

import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import swarmwsd
from swarmwsd.induction import induce, save

TOPICS = [
    "loan money account interest cash deposit credit savings clerk cheque",
    "river water mud reeds fish boat willow stream ducks current",
]


def made_up_text():
    """Strings of words on one topic each, so that word2vec has something to learn in a moment."""
    draw = random.Random(0)
    for _ in range(300):
        words = draw.sample(draw.choice(TOPICS).split(), 6)
        if draw.random() < 0.3:
            words.insert(3, "bank")
        yield " ".join(words) + "."


if len(sys.argv) > 1:
    result = induce(sys.argv[1], sys.argv[2:])
    new_text = " ".join(word.senses[-1].examples[0] for word in result.words.values())
else:
    result = induce(made_up_text(), "bank", method="word2vec")
    new_text = "The bank gave her a loan. Ducks sat in the reeds by the bank."

for word in result.words.values():
    print(word.word, "is used like:", ", ".join(word.nearest[:5]))
    for sense in word.senses:
        print(f"  {sense.name} ({sense.size} uses): {', '.join(sense.key_words)}")

with TemporaryDirectory() as folder:
    save(result, folder)

    # The inventory is a table to edit by hand. This renames the first sense.
    inventory = Path(folder) / "inventory.csv"
    first = next(iter(result.words.values())).senses[0]
    name = "-".join(first.key_words[:2]) or "usual"
    table = inventory.read_text(encoding="utf-8")
    inventory.write_text(table.replace(f",{first.name},", f",{name},"), encoding="utf-8")

    wsd = swarmwsd.Disambiguator(folder)
    for a in wsd(new_text):
        around = new_text[max(a.start - 25, 0) : a.end + 25]
        print(f"{a.key:24} {a.confidence:.2f}  …{around}…")
