"""lesk, doc2vec and bert."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from swarmwsd import Disambiguator, InputError
from swarmwsd.fitness import Choices
from swarmwsd.fitness.bert import SentenceEncoder
from swarmwsd.fitness.doc2vec import SeededDoc2Vec
from swarmwsd.fitness.preprocessing import Preprocessor
from swarmwsd.lexicon import CustomInventory, Entry
from swarmwsd.pipeline.resolve import load_fitness
from swarmwsd.text import Document, Sentence, Target

FISHING = "The bass is a fish of the muddy river bank."
BUILDING = "A crane lifts 20 tons of steel for the bank, which gives loans of money to a band."


def document(*texts):
    def targets(text):
        found = [(text.index(word), word) for word in ("bank", "bass", "crane") if word in text]
        return tuple(Target(at, at + len(word), word) for at, word in sorted(found))

    return Document.of(Sentence(text, targets(text)) for text in texts)


def scores(fitness, *texts):
    return fitness.unary(Choices.of(document(*texts), fitness.inventory)[0])["context"]


@pytest.fixture(params=["lesk", "dbow", "dm", "bert"])
def build(request, small_inventory):
    name, options = "doc2vec", {"mode": request.param, "dimensions": 16}
    if request.param == "lesk":
        name, options = "lesk", {}
    if request.param == "bert":
        name, options = "bert", {"model": request.getfixturevalue("tiny_encoder")}
    return lambda inventory=small_inventory, **more: load_fitness(name, inventory, **options | more)


def test_preprocessing_follows_the_paper():
    assert Preprocessor()("The 2 CRANES weren't nesting, in 1999!") == ["cranes", "nesting"]
    assert Preprocessor.of(["ДА", "cafe\u0301"])("Да, the café ƙasa") == ["the", "ƙasa"]


def test_scores_do_not_depend_on_other_sentences_or_the_cache(build, tmp_path, monkeypatch):
    together = scores(build(), BUILDING, FISHING)
    assert together.std() > 0
    assert np.array_equal(scores(build(), BUILDING, FISHING), together)
    monkeypatch.setenv("SWARMWSD_CACHE", str(tmp_path))
    assert np.allclose(scores(build(), FISHING), together[-4:], atol=1e-5)


def test_custom_stop_words_change_the_scores_and_the_name(build):
    plain, custom = build(), build(stop_words=["river", "fish"])
    assert "stop_words=" in custom.name and "stop_words" not in plain.name
    assert not np.allclose(scores(plain, FISHING), scores(custom, FISHING))


def test_a_sentence_of_stop_words_is_no_evidence(build):
    assert not scores(build(stop_words=["the", "bank"]), "The bank, 1999.").any()


def test_an_inventory_without_glosses_is_refused(build):
    with pytest.raises(InputError, match="this inventory has none"):
        build(CustomInventory([Entry("bank", "a"), Entry("bank", "b")]))


def test_lesk_counts_shared_words_and_falls_back_on_the_first_sense(small_inventory):
    wsd = Disambiguator("lesk", "exact", inventory=small_inventory)
    assert scores(wsd.fitness, FISHING).tolist() == [0, 2, 0, 2]
    assert [a.key for a in wsd(document(FISHING, "One crane."))] == ["fish", "river", "machine"]


def test_bert_is_equation_7(small_inventory, tiny_encoder):
    fitness = load_fitness("bert", small_inventory, model=tiny_encoder)
    model = SentenceEncoder(tiny_encoder).model
    context = model.encode("bass fish muddy river bank")
    best = []
    for word in ("bass", "bank"):
        glosses = map(small_inventory.definition, small_inventory.candidates(word))
        senses = model.encode([" ".join(Preprocessor()(gloss)) for gloss in glosses])
        best.append(max(senses @ context / np.linalg.norm(senses, axis=1)))
    found = Disambiguator(fitness, "exact")(document(FISHING))
    assert found.fitness == pytest.approx(np.mean(best) / np.linalg.norm(context), abs=2e-3)
    assert (fitness.scope, fitness.couplings) == ("sentence", ())


def test_bert_caches_each_pooling_apart(small_inventory, tiny_encoder, tmp_path):
    folder = str(shutil.copytree(tiny_encoder, tmp_path / "model"))
    SentenceEncoder(folder).model.save(folder)
    mean = scores(load_fitness("bert", small_inventory, model=folder), FISHING)
    before = SentenceEncoder(folder).key
    config = tmp_path / "model" / "1_Pooling" / "config.json"
    config.write_text('{"word_embedding_dimension": 32, "pooling_mode": "cls"}')
    assert SentenceEncoder(folder).key["pooling"] != before["pooling"]
    first_token = scores(load_fitness("bert", small_inventory, model=folder), FISHING)
    assert first_token.min() > 0.99 > mean.min()  # an untrained model's first token hardly varies


def own_model(inventory, **settings):
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument

    texts = [Preprocessor()(gloss.text) for gloss in inventory.glossary().glosses]
    corpus = [TaggedDocument(words, [i]) for i, words in enumerate(texts)]
    return Doc2Vec(corpus, vector_size=16, min_count=1, sample=0, epochs=150, workers=1, **settings)


@pytest.mark.parametrize("settings", [{"dm": 0}, {"dm": 1}, {"dm_concat": 1, "window": 1}])
def test_seeded_inference_agrees_with_gensim(small_inventory, settings):
    model, text = own_model(small_inventory, **settings), "business keeps money gives loans"
    ours, unknown = SeededDoc2Vec(model).embed([text, "xyzzy"])
    theirs = model.infer_vector(text.split())
    assert ours @ theirs / np.linalg.norm(ours) / np.linalg.norm(theirs) > 0.9
    assert not unknown.any()


def test_a_trusted_gensim_file_is_used(small_inventory, tmp_path):
    own_model(small_inventory, dm=0).save(str(tmp_path / "mine.model"))
    fitness = load_fitness("doc2vec", small_inventory, trusted_model=tmp_path / "mine.model")
    assert fitness.name.startswith("doc2vec(trusted_model=mine.model@")
    found = Disambiguator(fitness, "exact")(document("The muddy ground beside a lake is a bank."))
    assert [a.key for a in found] == ["river"]


def test_doc2vec_is_the_same_in_a_new_process(small_inventory, tmp_path):
    script = """
import sys
from pathlib import Path
from swarmwsd.fitness.doc2vec import doc2vec
from swarmwsd.lexicon import CustomInventory
fitness = doc2vec(CustomInventory.from_json(sys.argv[1]))
print(fitness.terms[0].scorer.embed([sys.argv[2]]).tolist())
"""
    text = " ".join(Preprocessor()(FISHING))
    env = os.environ | {"PYTHONHASHSEED": "7", "SWARMWSD_CACHE": str(tmp_path)}
    command = [sys.executable, "-c", script, small_inventory.to_json(), text]
    printed = subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout
    here = load_fitness("doc2vec", small_inventory).terms[0].scorer.embed([text])
    assert printed.strip() == str(here.tolist())


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("lesk", {"stop_words": "the"}, "list of words"),
        ("lesk", {"stop_words": [1]}, "list of words"),
        ("doc2vec", {"mode": "dbo"}, "Did you mean 'dbow'"),
        ("doc2vec", {"epochs": 0}, "epochs must be a whole number"),
        ("doc2vec", {"trusted_model": __file__}, "cannot open"),
        ("doc2vec", {"trusted_model": 3}, "trusted_model must be"),
        ("bert", {"model": 3}, "model must be a name"),
    ],
)
def test_bad_options_are_named(small_inventory, name, options, message):
    with pytest.raises(InputError, match=message):
        load_fitness(name, small_inventory, **options)


def test_the_shipped_recipes_load(small_inventory):
    recipes = Path(__file__).parents[2] / "fitness"
    memory = load_fitness(recipes / "doc2vec-dm.toml", small_inventory)
    named = load_fitness("doc2vec", small_inventory, mode="dm")
    assert np.array_equal(scores(memory, FISHING), scores(named, FISHING))
    wsd = Disambiguator(recipes / "mix.toml")
    found = wsd("She fished for bass from the bank.", targets=[(29, 33, "bank", "n")])
    assert [a.synset for a in found] == ["bank.n.01"]
