"""Every model learns, saves, reloads and scores, through the public functions."""

import shutil

import numpy as np
import pytest
import torch

import swarmwsd
from swarmwsd.encoders import HubEncoder
from swarmwsd.errors import InputError
from swarmwsd.fitness import Choices
from swarmwsd.formats.samples import to_document
from swarmwsd.text.normalize import Affix, Normalizer
from swarmwsd.training import compare, load_fitness, train
from swarmwsd.training.catalogue import MODELS, model_class, read_recipes
from swarmwsd.training.classifier import Memo
from swarmwsd.training.models.bart import infill
from swarmwsd.training.models.bilm import BiLM
from swarmwsd.training.sdm import SDMSettings
from swarmwsd.training.sdm.model import load_encoder

TUNED = "epochs=6,learning_rate=5e-3,head_rate=2e-2,dropout=0,frozen_layers=0"
SMALL = "epochs=6,dimensions=16,batch_size=8,learning_rate=1e-2,head_rate=1e-2"
SDM = "epochs=4,learning_rate=5e-3,head_rate=2e-3,batch_tokens=64,frozen_layers=0"
REQUESTS = {
    "probe": "bert",
    f"sdm:{SDM}": "bert",
    f"gcn:paper,{SDM}": "bert",
    f"encoder:masked,{TUNED},batch_size=4": "bert",
    f"glossbert:{TUNED},batch_size=4": "bert",
    f"bart:{TUNED},batch_size=4,epochs=15,patience=0": "bart",
    f"bart:baseline,encoder-only,{TUNED}": "bart",
    f"xlnet:{TUNED}": "xlnet",
    f"elmo:gloss,{SMALL},layers=1": None,
    f"elmo:baseline,{SMALL},layers=1": None,
    f"cnn:{SMALL}": None,
    "word2vec:dimensions=16,epochs=100": None,
    "doc2vec:dimensions=16,epochs=200": None,
    "svm:sampling=smote": None,
    "logistic": None,
    "bayes": None,
    "lesk": None,
}


def test_every_model_and_preset_is_valid():
    assert {request.partition(":")[0] for request in REQUESTS} | {"commonest"} == set(MODELS)
    for name in MODELS:
        plain, *presets = read_recipes(
            [name, *(f"{name}:{p}" for p in model_class(name).presets)], {}
        )
        assert all(preset.settings != plain.settings for preset in presets)


@pytest.mark.parametrize("model", REQUESTS, ids=lambda request: request[:14])
def test_learns_and_reloads_with_the_same_scores(
    model, cue_table, small_inventory, bases, tmp_path
):
    options = (
        {"base": shutil.copytree(bases[REQUESTS[model]], tmp_path / "b")} if REQUESTS[model] else {}
    )
    if model.startswith(("bart:epochs", "elmo", "word2vec")):
        options["raw_text"] = [tmp_path / "raw.txt"]
        options["raw_text"][0].write_text("the money and the loan\n\nfish in the river water\n")
    result = train(cue_table, tmp_path / "model", model=model, inventory=small_inventory, **options)
    assert result.metrics.accuracy >= 75  # chance is 50

    shutil.rmtree(tmp_path / "b", ignore_errors=True)
    fitness = load_fitness(tmp_path / "model")
    assert fitness.name == result.model.fitness().name
    expected = result.outcomes[0].probabilities
    for rows in (slice(None), slice(3, 4)):  # other rows in a batch change nothing
        choices, _ = Choices.of(to_document(result.split.test[rows]), fitness.inventory)
        scores = np.exp(fitness.unary(choices)["context"])
        np.testing.assert_allclose(scores, expected[rows].ravel(), atol=2e-3)
    files = [path for path in (tmp_path / "model").rglob("*") if path.is_file()]
    assert {path.suffix for path in files} <= {".json", ".safetensors", ".txt"}


def test_a_model_works_under_any_optimiser_and_in_a_mix(cue_table, small_inventory, tmp_path):
    for model in ("svm", "bayes"):
        train(cue_table, tmp_path / model, model=model, inventory=small_inventory)
    mixed = {tmp_path / "svm": 1.0, tmp_path / "bayes": 0.5, "lesk": 0.1}
    for fitness, optimizer in ((tmp_path / "svm", "exact"), (mixed, "memetic")):
        wsd = swarmwsd.Disambiguator(fitness=fitness, optimizer=optimizer)
        found = {a.text: a.key for a in wsd("In the water bank of fish. A band bass of old.")}
        assert (found["bank"], found["bass"]) == ("river", "music")


@pytest.mark.parametrize("trained", [[], [0, 1, 14, 15]], ids=["no rows", "another word's rows"])
def test_glosses_answer_for_a_word_without_rows(
    trained, cue_rows, write_rows, small_inventory, tiny_encoder, tmp_path
):
    rows = [
        ("a tall bird with long legs, the crane, wades", "crane", "bird", "test"),
        ("the crane lifts steel on a building site", "crane", "machine", "test"),
        *(cue_rows[i] for i in trained),
    ]
    table = write_rows(tmp_path / "t.csv", rows)
    result = train(table, tmp_path / "m", inventory=small_inventory, base=tiny_encoder)
    assert result.metrics.accuracy == 100


def test_a_word_with_very_many_rows_is_solved_in_parts(cue_table, tiny_encoder, monkeypatch):
    monkeypatch.setattr("swarmwsd.training.models.probe._SOLVED_ROWS", 12)
    assert train(cue_table, base=f"{tiny_encoder}+{tiny_encoder}").metrics.accuracy == 100


@pytest.mark.parametrize("model", ["svm", f"cnn:{SMALL}", "probe"], ids=lambda name: name[:3])
def test_without_a_split_column_every_row_is_learned(model, write_rows, tiny_encoder, tmp_path):
    """Each sentence has a cue of its own, which only a model that saw the row can know."""
    cues = [f"{a}{b}{a}{b}" for a in "bcdfg" for b in "aeio"]
    rows = [(f"{cue} {cue} bank {cue}", "bank", "xy"[i % 2]) for i, cue in enumerate(cues)]
    options = {"base": tiny_encoder, "steps": 0} if model == "probe" else {}
    result = train(write_rows(tmp_path / "t.csv", rows), model=model, **options)
    assert len(result.test) == 3
    classifier = result.model.classifier
    assert classifier.inventory.counts.sum() == len(rows)
    if model.startswith("cnn"):
        assert set(cues) <= set(classifier.memory["words"])
    else:
        wsd = swarmwsd.Disambiguator(fitness=result.model.fitness())
        assert [wsd(sentence)[0].key for sentence, _, _ in rows] == [row[2] for row in rows]


def test_test_labels_do_not_reach_the_model(cue_rows, write_rows, tiny_encoder, tmp_path):
    first = {"bank": "river", "bass": "fish"}
    relabelled = [(s, w, first[w] if split == "test" else k, split) for s, w, k, split in cue_rows]
    answers = []
    for rows in (cue_rows, relabelled):
        table = write_rows(tmp_path / "t.csv", rows)
        result = compare(table, ["probe", "svm", "commonest"], base=tiny_encoder, steps=2)
        answers.append({o.recipe.label: o.probabilities.tolist() for o in result.outcomes})
    assert answers[0] == answers[1]


def test_the_users_affix_rules_reach_the_model(write_rows, small_inventory, tmp_path):
    rows = [("bank x", "bank", "money", "train"), ("bank riverwa", "bank", "river", "test")]
    table, rules = write_rows(tmp_path / "t.csv", rows), Normalizer(affixes=[Affix.parse("-wa")])
    options = {"model": "lesk", "inventory": small_inventory}
    assert train(table, **options).metrics.accuracy == 0
    assert train(table, **options, normalizer=rules).metrics.accuracy == 100


def test_a_lemmatiser_teaches_the_model_more_forms(cue_table, tmp_path):
    class Plurals:
        def lemmatize(self, sentences):
            return [[(word.removesuffix("en"), "") for word in words] for words in sentences]

    (tmp_path / "raw.txt").write_text("two banken\n")
    result = train(cue_table, model="svm", raw_text=[tmp_path / "raw.txt"], lemmatizer=Plurals())
    [found] = swarmwsd.Disambiguator(fitness=result.model.fitness())("river banken water")
    assert (found.lemma, found.key) == ("bank", "river")


def test_cached_lower_layers_give_the_whole_encoders_vectors(tiny_encoder):
    encoder = load_encoder(SDMSettings(base=tiny_encoder, frozen_layers=1, cache_frozen=True))
    encoder.memo, windows = Memo(1 << 20), encoder.text_windows(["a bank", "the river of fish"])
    whole = HubEncoder.pool(encoder, windows)
    for _ in ("computed", "remembered"):
        assert torch.allclose(encoder.pool(windows), whole, atol=5e-3)
        assert len(encoder.memo) == 2


def test_lora_trains_only_its_adapters(cue_table, bases):
    classifier = train(cue_table, model="bart:epochs=1", base=bases["bart"]).model.classifier
    body = [name for name in classifier.arrays if name.startswith("body")]
    assert body
    assert all("lora_" in name for name in body)
    with pytest.raises(InputError, match="needs a BART model"):
        train(cue_table, model="bart", base=bases["bert"])


def test_infilling_hides_three_tokens_in_ten():
    ids = list(range(1, 5001))
    kept = [token for token in infill(ids, 0, np.random.default_rng(0)) if token]
    assert kept == sorted(kept)
    assert (kept[0], kept[-1]) == (1, 5000)
    assert len(kept) / len(ids) == pytest.approx(0.7, abs=0.03)


def test_each_direction_of_the_language_model_sees_only_its_own_side():
    with torch.no_grad():
        top = BiLM(8, 2, 0.0)([["a", "ƙ", "c"], ["a", "ƙ", "d", "e"], ["z", "ƙ", "c"]])[-1, :, 1]
    forward, backward = top.chunk(2, 1)
    assert torch.allclose(forward[0], forward[1], atol=1e-6)
    assert torch.allclose(backward[0], backward[2], atol=1e-6)
    assert not torch.allclose(forward[0], forward[2], atol=1e-4)
    assert not torch.allclose(backward[0], backward[1], atol=1e-4)
