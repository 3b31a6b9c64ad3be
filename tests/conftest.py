import os

import pytest

from swarmwsd.lexicon import CustomInventory, Entry, load_wordnet

os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests neither read nor write the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SWARMWSD_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def wordnet():
    return load_wordnet()


@pytest.fixture(scope="session")
def small_inventory():
    """Three ambiguous words and their neighbours, with glosses written for these tests."""
    senses = [
        ("bank", "money", "a business that keeps money and gives loans", 20, "finance"),
        ("bank", "river", "the muddy ground beside a river or lake", 5, "shore"),
        ("bass", "music", "the lowest voice or guitar in a band", 4, "low"),
        ("bass", "fish", "a fish caught in a river or the sea", 2, "perch"),
        ("crane", "machine", "a tall machine that lifts steel on a building site", 3, "hoist"),
        ("crane", "bird", "a tall bird with long legs that wades in water", 1, "wader"),
        ("loan", "debt", "money that is borrowed and paid back", 9, "credit"),
        ("river", "stream", "water that flows to the sea", 9, "stream"),
        ("guitar", "instrument", "an instrument with strings played in a band", 9, "guitar"),
    ]
    links = [("finance", "credit"), ("shore", "stream"), ("perch", "stream"), ("low", "guitar")]
    return CustomInventory(
        [Entry(word, key, gloss, "n", count, synset) for word, key, gloss, count, synset in senses],
        [("related", *link) for link in links],
    )


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of an untrained two-layer BERT that spells words out in Latin or Cyrillic."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    letters = "abcdefghijklmnopqrstuvwxyz0123456789абвгдежзиклмнопрстуфхцчшщъыьэюя"
    words = "the a of and in bank bass crane river money loan fish guitar band bird steel water"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *".,:;!?'-", *letters, *words.split()]
    pieces = dict.fromkeys([*pieces, *(f"##{letter}" for letter in letters)])
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
    )
    BertModel(config).save_pretrained(folder)
    return str(folder)
