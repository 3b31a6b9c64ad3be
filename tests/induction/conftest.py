import random

import pytest

from swarmwsd.formats.samples import Sample
from swarmwsd.induction import induce

TOPICS = {
    "money": ["loan", "money", "account", "cash", "deposit", "credit", "savings", "clerk"],
    "river": ["river", "water", "mud", "reeds", "fish", "boat", "willow", "ducks"],
}


@pytest.fixture(scope="session")
def rows():
    """80 uses of *bank*, two thirds of them about money."""
    draw, found = random.Random(0), []
    for i in range(80):
        sense = "money" if i % 3 else "river"
        words = draw.sample(TOPICS[sense], 6)
        before = " ".join(words[:3]) + " "
        text = f"{before}bank {' '.join(words[3:])}."
        found.append(Sample(text, "bank", sense, len(before), len(before) + 4, row=i + 2))
    return found


@pytest.fixture(scope="session")
def text_file(rows, tmp_path_factory):
    path = tmp_path_factory.mktemp("induce") / "text.txt"
    path.write_text("\n".join(row.sentence for row in rows), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def induced(rows):
    return induce(rows, method="word2vec")
