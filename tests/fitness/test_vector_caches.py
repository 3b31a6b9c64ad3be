import multiprocessing
import shutil
import sqlite3
import time
from contextlib import closing

import numpy as np
import pytest

from swarmwsd.encoders import HubEncoder, cached_arrays
from swarmwsd.encoders.text_cache import TextCache
from swarmwsd.fitness.gloss_vectors import gloss_vectors
from swarmwsd.lexicon import CustomInventory

TEXTS = ["one", "three", "ƙasa"]
EXPECTED = np.array([[3.0] * 64, [5.0] * 64, [4.0] * 64], np.float32)

# Each cache as a function of (key, embed), so that one contract covers both.
CACHES = {
    "arrays": lambda key, embed: cached_arrays("t", key, lambda: {"v": embed(TEXTS)})["v"],
    "texts": lambda key, embed: TextCache(key).vectors(TEXTS, embed),
}


class Lengths:
    def __init__(self):
        self.seen = []

    def __call__(self, texts):
        self.seen += texts
        return np.array([[len(text)] * 64 for text in texts], np.float32)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SWARMWSD_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(params=CACHES)
def cache(request):
    return CACHES[request.param]


def stored(folder):
    return [path for path in folder.iterdir() if path.suffix != ".lock"]


def test_each_key_is_built_once(cache):
    embed = Lengths()
    for key in ({"a": 1, "b": 2}, {"b": 2, "a": 1}, {"a": 1, "b": 3}):
        assert np.array_equal(cache(key, embed), EXPECTED)
    assert embed.seen == TEXTS * 2


def flip_a_value(data):
    at = data.index(EXPECTED[1].tobytes())
    return data[:at] + b"\x01" + data[at + 1 :]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[::-1], flip_a_value],
    ids=["empty", "cut", "garbage", "one-byte"],
)
def test_damage_is_repaired(cache, folder, damage):
    cache({}, Lengths())
    (path,) = stored(folder)
    path.write_bytes(damage(path.read_bytes()))
    repair, after = Lengths(), Lengths()
    assert np.array_equal(cache({}, repair), EXPECTED)
    assert np.array_equal(cache({}, after), EXPECTED)
    assert "three" in repair.seen and not after.seen


def test_an_unusable_folder_only_warns(cache, folder):
    folder.write_text("a file in the folder's place")
    embed = Lengths()
    with pytest.warns(UserWarning, match="cannot keep"):
        assert np.array_equal(cache({}, embed), EXPECTED)
    assert embed.seen == TEXTS


def test_a_failed_build_stores_nothing(cache):
    def interrupted(texts):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cache({}, interrupted)
    assert np.array_equal(cache({}, Lengths()), EXPECTED)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_two_processes_build_once_between_them(cache):
    context = multiprocessing.get_context("fork")
    together, builds, right = context.Barrier(2), context.Value("i"), context.Value("i")

    def slow(texts):
        with builds.get_lock():
            builds.value += 1
        time.sleep(0.3)
        return Lengths()(texts)

    def work():
        together.wait(30)
        found = cache({}, slow)
        with right.get_lock():
            right.value += np.array_equal(found, EXPECTED)

    processes = [context.Process(target=work, daemon=True) for _ in range(2)]
    for process in processes:
        process.start()
    for process in processes:
        process.join(60)
    assert (builds.value, right.value) == (1, 2)


def test_only_new_texts_are_embedded():
    embed = Lengths()
    TextCache({}).vectors(["one", "one", ""], embed)
    assert TextCache({}).vectors(["three", "", "one"], embed)[:, 0].tolist() == [5, 0, 3]
    assert embed.seen == ["one", "", "three"]


def test_a_vector_under_the_wrong_text_is_not_trusted():
    cache = TextCache({})
    cache.vectors(["one"], Lengths())
    with closing(sqlite3.connect(cache.path)) as database, database:
        database.execute("UPDATE vectors SET text = 'three'")
    assert cache.vectors(["three"], Lengths())[0, 0] == 5


def test_gloss_vectors_follow_the_model_and_the_inventory(
    small_inventory, tiny_encoder, tmp_path, folder
):
    model = shutil.copytree(tiny_encoder, tmp_path / "model")
    encoder = HubEncoder(str(model))
    first = gloss_vectors(small_inventory, encoder)
    assert not np.allclose(first["passage"], first["lemmas"])
    gloss_vectors(small_inventory, HubEncoder(str(model)))
    assert len(stored(folder)) == 1

    edited = [entry._replace(gloss=entry.gloss[::-1]) for entry in small_inventory.entries]
    again = gloss_vectors(CustomInventory(edited), encoder)
    assert not np.allclose(again["passage"], first["passage"])

    encoder.model.embeddings.word_embeddings.weight.data *= -1
    encoder.model.save_pretrained(model)
    revised = gloss_vectors(small_inventory, HubEncoder(str(model)))
    assert not np.allclose(revised["passage"], first["passage"])
    assert len(stored(folder)) == 3
