import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from swarmwsd import Disambiguator, InputError
from swarmwsd.encoders.steady import MaskedEncoder
from swarmwsd.fitness import Choices
from swarmwsd.fitness.knowledge import WEIGHTS, gather_evidence, knowledge
from swarmwsd.fitness.views.dictionary import DictionaryView
from swarmwsd.fitness.views.examples import find_lemma
from swarmwsd.fitness.views.overlap import OverlapView
from swarmwsd.lexicon import CustomInventory, Entry
from swarmwsd.pipeline.resolve import load_fitness
from swarmwsd.text import Document, Sentence, Target

RECIPES = Path(__file__).parents[2] / "fitness"
EXAMPLES = {
    ("bank", "money"): ("the bank of money", "steel banks"),
    ("bank", "river"): ("a bird in the bank and water",),
    ("bass", "music"): ("a band and a bass",),
    ("guitar", "instrument"): ("the guitar in the band",),
}


def choices_of(inventory, *texts):
    """Words in brackets are targets."""
    sentences = []
    for text in texts:
        targets = []
        while (start := text.find("[")) >= 0:
            end = text.index("]") - 1
            text = text.replace("[", "", 1).replace("]", "", 1)
            targets.append(Target(start, end, text[start:end].lower()))
        sentences.append(Sentence(text, tuple(targets)))
    return Choices.of(Document.of(sentences), inventory)[0]


@pytest.fixture(scope="module")
def inventory(small_inventory):
    entries = [e._replace(examples=EXAMPLES.get(e[:2], ())) for e in small_inventory.entries]
    return CustomInventory(entries, small_inventory.links)


@pytest.fixture(scope="module")
def masked(tiny_encoder, tmp_path_factory):
    from transformers import AutoModelForMaskedLM

    folder = shutil.copytree(tiny_encoder, tmp_path_factory.mktemp("masked") / "model")
    AutoModelForMaskedLM.from_pretrained(tiny_encoder).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def evidence(inventory, tiny_encoder, masked):
    return gather_evidence(inventory, tiny_encoder, masked)


def features(evidence, choices):
    return {key: value for view in evidence.views for key, value in view.features(choices).items()}


def test_every_feature_has_a_tuned_weight(evidence, inventory):
    names = {*features(evidence, choices_of(inventory, "a [bank]")), *evidence.couplings}
    tuned = json.loads(WEIGHTS.read_bytes())["weights"]
    assert set(tuned["document+usage"]) == names
    assert all(set(weights) <= names for weights in tuned.values())


def test_a_word_used_as_in_an_example_is_nearest_to_it(evidence, inventory):
    for text, sense in [("the [bank] of money", 0), ("a bird in the [bank] and water", 1)]:
        found = features(evidence, choices_of(inventory, text))
        assert found["nearest_example"].argmax() == found["related_examples"].argmax() == sense


def test_a_sense_with_no_example_borrows_from_its_neighbours(evidence, inventory):
    found = features(evidence, choices_of(inventory, "a [loan] and a [crane]"))
    assert not found["has_example"].any() and not found["nearest_example"].any()
    assert (found["related_examples"] != 0).tolist() == [True, False, False]


def test_overlap_reaches_related_glosses_and_ignores_the_word_itself(inventory):
    view = OverlapView(inventory)
    found = view.features(choices_of(inventory, "Borrowing at the [bank].", "It flows."))
    assert (found["sentence_words"] > 0).tolist() == [True, False]
    assert (found["document_words"] > 0).tolist() == [True, True]
    assert not view.features(choices_of(inventory, "The [bank]."))["sentence_words"].any()


def test_capitals_speak_for_names_except_at_the_start():
    inventory = CustomInventory(
        [Entry("Crane", "poet", "a poet"), Entry("crane", "bird", "a bird")]
    )
    choices = choices_of(inventory, "A [crane].", "By [Crane].", '"[Crane] is."')
    found = DictionaryView(inventory).features(choices)
    assert found["name_in_lower_case"].tolist() == [1, 0, 0, 0, 0, 0]
    assert found["name_with_capital"].tolist() == [0, 0, 1, 0, 0, 0]


def test_coherence_equals_its_definition(evidence, inventory):
    choices = choices_of(inventory, "The [bass] by the [river] [bank].", "A [bank] [loan].")
    coherence, rows = evidence.couplings["near_senses"], np.arange(2, len(choices))
    table = np.zeros((len(rows), len(rows)), np.float32)
    coherence.add(table, choices, rows, rows, 2.0)

    def pair(a, b):
        gap = abs(a.sentence.offset + a.target.start - b.sentence.offset - b.target.start)
        one, other = coherence.vectors[inventory.concepts[[a.row, b.row]]].astype(float)
        return 2 * (a.target.lemma != b.target.lemma) * (one @ other) / (1 + gap / 10) ** 1.5

    candidates = list(choices)[2:]
    assert np.allclose(table, [[pair(a, b) for b in candidates] for a in candidates], atol=1e-6)
    assert np.array_equal(table, table.T)


def test_sentence_context_reads_nothing_else(inventory, tiny_encoder, masked):
    fitness = knowledge(inventory, encoder=tiny_encoder, word_encoder=masked, context="sentence")
    text, long = "The [bass] and the [bank].", "water " * 300 + "[crane]"
    alone = fitness.unary(choices_of(inventory, text))
    among = fitness.unary(choices_of(inventory, long, "", "The [bird] and the money.", text))
    assert np.allclose(alone["context"], among["context"][-4:], atol=1e-4)
    assert fitness.scope == "sentence" and "context=sentence" in fitness.name


def test_a_gloss_table_in_another_language_needs_no_labels(tiny_encoder):
    glosses = {"дом": "крепость князя с башнями", "запор": "устройство, чтобы запирать дверь"}
    inventory = CustomInventory(Entry("замок", key, gloss) for key, gloss in glosses.items())
    wsd = Disambiguator(knowledge(inventory, encoder=tiny_encoder), "exact")
    texts = ["Замок запирает дверь.", "Замок князя стал крепостью."]
    assert [wsd(text, targets=[(0, 5, "замок")])[0].key for text in texts] == ["запор", "дом"]


def test_weights_can_be_replaced(inventory, tiny_encoder):
    def lead(**options):
        fitness = knowledge(inventory, encoder=tiny_encoder, **options)
        return fitness, -np.diff(fitness.unary(choices_of(inventory, "a [bank]"))["prior"])[0]

    (fitness, more), (_, less) = lead(weights={"count": 2}), lead(weights={"count": 1})
    assert more - less == pytest.approx(np.log(21 / 6))
    assert "'count': 2" in fitness.name


def test_the_relatedness_recipe_keeps_only_coherence(inventory, tiny_encoder, tmp_path):
    recipe = tmp_path / "relatedness.toml"
    recipe.write_text(f"{(RECIPES / recipe.name).read_text()}encoder = '{tiny_encoder}'\n")
    fitness = load_fitness(recipe, inventory)
    assert not fitness.terms
    wsd = Disambiguator(fitness, "exact")
    texts = ["[bank] [loan]", "[bank] [river]"]
    assert [wsd(choices_of(inventory, text).document)[0].key for text in texts] == [
        "money",
        "river",
    ]


def test_predictions_are_what_the_word_head_multiplies(masked):
    from transformers import AutoModelForMaskedLM

    encoder = MaskedEncoder(masked)
    _, predictions = encoder.split(encoder.embed_spans(["the river bank"], [[(4, 9)]]))
    inputs = encoder.tokenizer("the river bank", return_tensors="pt")
    logits = AutoModelForMaskedLM.from_pretrained(masked)(**inputs).logits[0, 2].detach().numpy()
    assert np.allclose(encoder.word_vectors @ predictions[0], logits, atol=0.01)


@pytest.mark.parametrize(
    ("example", "lemmas", "expected"),
    [
        ("The meeting took place at noon", ("happen", "take place"), "took place"),
        ("An embankment is a Bank", ("bank",), "Bank"),
        ("Стены старого замка", ("замок",), "замка"),
        ("Nothing like it", ("bank",), None),
    ],
)
def test_find_lemma(example, lemmas, expected):
    span = find_lemma(example, lemmas)
    assert (span and example[slice(*span)]) == expected


def test_bad_options_are_named(inventory, small_inventory, tiny_encoder, masked):
    for given, options, message in [
        (inventory, {"context": "page"}, "unknown context"),
        (inventory, {"weights": {"cuont": 1}}, "Did you mean 'count'"),
        (inventory, {"weights": {"count": "1"}}, "finite number"),
        (inventory, {"word_encoder": tiny_encoder}, "not a masked language model"),
        (small_inventory, {"word_encoder": masked}, "needs example sentences"),
    ]:
        with pytest.raises(InputError, match=message):
            knowledge(given, encoder=tiny_encoder, **options)
