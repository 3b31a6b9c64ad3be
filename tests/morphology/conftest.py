from pathlib import Path

import pytest

from swarmwsd.morphology import Corpus, Sizes, preset, train

DATA = Path(__file__).parents[2] / "examples" / "morphology"
SMALL = Sizes(
    width=24, maps=8, hidden=12, lstm_layers=1, transformer_layers=1, heads=2, feed_forward=24
)


@pytest.fixture(scope="session")
def morph_data():
    return DATA


@pytest.fixture(scope="session")
def turkish():
    return Corpus.read(DATA / "turkish.conllu", DATA / "turkish-morphemes.tsv")


@pytest.fixture(scope="session")
def small():
    """Makes settings like `preset`, with networks that train in a moment."""

    def settings(*names, **changes):
        return preset(*names, **{"characters": SMALL, "words": SMALL, "epochs": 1} | changes)

    return settings


@pytest.fixture(scope="session")
def trained(turkish, small):
    dev = Corpus(turkish.sentences[::8], turkish.words[::8])
    rest = [[x for i, x in enumerate(xs) if i % 8] for xs in (turkish.sentences, turkish.words)]
    return train(Corpus(*rest), dev, small(epochs=20, learning_rate=0.015))


@pytest.fixture(scope="session")
def morph_folder(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("morph") / "model"
    trained.model.save(folder)
    return folder
