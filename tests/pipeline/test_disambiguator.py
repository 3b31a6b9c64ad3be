"""The pipeline on a small inventory, where the right answers can be worked out by hand."""

import itertools
import pickle

import numpy as np
import pytest

from swarmwsd import Disambiguator, InputError
from swarmwsd.fitness import Choices, Fitness, SameWord, Term, VectorCoherence
from swarmwsd.fitness.coherence import equal_pairs
from swarmwsd.fitness.prior import Prior
from swarmwsd.pipeline import load_fitness, problem
from swarmwsd.text import Document, Sentence, Target

TEXT = "The bank by the river had a bass. A crane stood on the bank."
WATER = ("river", "fish", "bird", "stream")


class Likes:
    def __init__(self, *keys):
        self.keys = keys

    def score(self, choices):
        return [float(candidate.sense.key in self.keys) for candidate in choices]


@pytest.fixture
def watery(small_inventory):
    """The prior prefers the dry senses; coherence rewards the wet ones together."""
    wet = np.array([[key in WATER] for key in small_inventory.keys], np.float32)
    couplings = [(VectorCoherence(wet.__getitem__), 6.0), (SameWord(), 0.5)]
    return Fitness("watery", small_inventory, [Term(Prior(), role="prior")], couplings, "document")


def keys(annotations):
    return [a.key for a in annotations]


def test_coherence_overturns_the_prior(watery):
    assert keys(Disambiguator(watery)(TEXT)) == ["river", "stream", "fish", "bird", "river"]
    alone = Disambiguator(watery.scaled(coherence=0))(TEXT)
    assert keys(alone) == ["money", "stream", "music", "machine", "money"]


def test_scope_decides_which_words_are_searched_together(watery):
    assert [len(p.ids) for p in Disambiguator(watery).problems(TEXT)] == [5]
    assert [len(p.ids) for p in Disambiguator(watery, scope="sentence").problems(TEXT)] == [3, 2]


def test_the_answer_is_the_optimum_of_the_stated_objective(watery):
    wsd = Disambiguator(watery)
    (found,) = wsd.problems(TEXT)
    everything = np.array(list(itertools.product(*map(range, found.choices.sizes))))
    assert wsd(TEXT).fitness == pytest.approx(found.objective(everything).max())


def test_the_explanation_adds_up_to_the_log_odds(watery):
    for a in Disambiguator(watery)(TEXT):
        assert a.confidence + sum(other.confidence for other in a.alternatives) == pytest.approx(1)
        if a.alternatives:
            odds = np.log(a.confidence / a.alternatives[0].confidence)
            assert sum(a.explanation.values()) == pytest.approx(odds)
            assert a.explanation["prior"] < 0 < a.explanation["neighbours"]


def test_coherence_matches_a_slow_reference(small_inventory):
    vectors = np.random.default_rng(0).normal(size=(9, 4)).astype(np.float32)
    words = [["bank", "bass", "bank"], ["bank", "crane"], ["bass"]]
    document = Document.of(Sentence("x", tuple(Target(0, 1, w) for w in row)) for row in words)
    couplings = [(VectorCoherence(vectors.__getitem__, padding=2), -2.0), (SameWord(), 3.0)]
    choices, _ = Choices.of(document, small_inventory)
    rows = np.arange(len(choices))
    table = Fitness("", small_inventory, [], couplings).pairwise(choices, rows, rows)
    for (i, a), (j, b) in itertools.product(enumerate(choices), repeat=2):
        expected = 0
        if a.sense.lemma != b.sense.lemma:
            repeated = any(c.sense.lemma == "bank" and c.sentence.offset == 0 for c in (a, b))
            expected = 0 if repeated else -2 * vectors[a.row] @ vectors[b.row] / (5 + 2)
        elif a.row == b.row and a.sentence is not b.sentence:
            expected = 3 / (sum(row.count(a.sense.lemma) for row in words) - 1)
        assert table[i, j] == pytest.approx(expected, abs=1e-5)


def test_equal_pairs_matches_broadcasting():
    rng = np.random.default_rng(0)
    for size in range(20):
        left, right = rng.integers(5, size=size), rng.integers(5, size=rng.integers(9))
        assert np.array_equal(equal_pairs(left, right), np.nonzero(left[:, None] == right))


def test_a_large_window_is_searched_in_parts_that_cover_every_target(watery, monkeypatch):
    monkeypatch.setattr(problem, "MOST_CANDIDATES", 10)
    wsd = Disambiguator(watery)
    problems = list(wsd.problems(f"{TEXT} " * 5))
    assert max(len(p.searched) for p in problems) <= 11
    assert sum(len(p.ids) for p in problems) == len(wsd(f"{TEXT} " * 5)) == 25


def test_a_pin_is_kept_and_pulls_its_neighbours(watery):
    wsd, text = Disambiguator(watery.scaled(coherence=0.15)), "A bass and a bank."
    assert keys(wsd(text)) == ["music", "money"]
    for pins in ({"Bank": "river"}, {13: "shore"}):
        assert keys(wsd(text, pins=pins)) == ["fish", "river"]
    with pytest.raises(InputError, match="its senses are: money, river"):
        wsd(text, pins={"bank": "fish"})
    with pytest.raises(InputError, match="matches no word"):
        wsd(text, pins={"crane": "bird"})


def test_skipped_words_carry_their_reason(small_inventory):
    wsd = Disambiguator(Likes("money"), inventory=small_inventory, threshold=0.6)
    spans = [(0, 4, "bank"), (5, 9, "bass"), (10, 14, "zorb"), (15, 19, "loan", "VERB")]
    result = wsd("bank bass zorb loan", targets=spans)
    assert keys(result) == ["money"]
    assert [(s.text, s.reason) for s in result.skipped] == [
        ("bass", "low confidence"),
        ("zorb", "not in the inventory"),
        ("loan", "not in the inventory with this part of speech"),
    ]


@pytest.mark.parametrize(("text", "count"), [("", 0), (" \n", 0), ("No.", 0), ("river loan", 2)])
def test_no_targets_or_nothing_to_choose(watery, text, count):
    assert len(Disambiguator(watery)(text)) == count


def test_a_span_across_a_sentence_end_survives(small_inventory):
    wsd = Disambiguator("first-sense", inventory=small_inventory)
    result = wsd("One. Two. Three. Four.", targets=[(17, 21, "loan"), (5, 15, "bank")])
    assert [a.text for a in result] == ["Two. Three", "Four"]


def test_a_recipe_and_a_mapping_mix_alike(small_inventory, tmp_path):
    recipe = tmp_path / "mix.toml"
    recipe.write_text(
        'scope = "document"\n[[term]]\nfitness = "lesk"\nweight = 3\n'
        '[[term]]\nfitness = "first-sense"\nweight = 0.1\n',
        encoding="utf-8-sig",
    )
    mapping = {"lesk": 3, "first-sense": 0.1}
    first, second = (Disambiguator(s, inventory=small_inventory) for s in (recipe, mapping))
    assert first(TEXT) == second(TEXT)
    assert (first.fitness.scope, second.fitness.scope) == ("document", "sentence")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[[term]\n", "line 1"),
        ('scoop = "document"', "Did you mean 'scope'"),
        ("temperature = 'hot'", "temperature must be"),
        ("", "at least one fitness"),
        ("[[term]]\nweight = 1", "needs fitness"),
        ('[[term]]\nfitness = "lesc"', "Did you mean 'lesk'"),
        ('[[term]]\nfitness = "lesk"\nweight = "1"', "must be a number"),
        ('[[term]]\nfitness = "lesk"\nweight = nan', "finite"),
        ('[[term]]\nfitness = "first-sense"\nwieght = 1', "wieght"),
    ],
)
def test_a_bad_recipe_is_named_with_its_cause(small_inventory, tmp_path, content, message):
    (tmp_path / "bad.toml").write_text(content)
    with pytest.raises(InputError, match=f"bad.toml.*{message}"):
        load_fitness(tmp_path / "bad.toml", small_inventory)


@pytest.mark.parametrize(("scores", "message"), [([1.0], "shape"), ([np.nan, 0], "NaN")])
def test_a_faulty_scorer_is_named(small_inventory, scores, message):
    class Faulty:
        def score(self, choices):
            return scores

    with pytest.raises(InputError, match=f"Faulty.score.*{message}"):
        Disambiguator(Faulty(), inventory=small_inventory)("bank")


def test_bad_arguments(watery):
    wsd = Disambiguator(watery)
    for call, message in [
        (lambda: wsd(b"bank"), "expected text"),
        (lambda: wsd("bank", targets=[(2, 9)]), "2:9"),
        (lambda: wsd("bank", targets=[(0, 4, "bank", "DET")]), "DET"),
        (lambda: wsd.tokens(["a", "b"], ["DET"]), "2 tokens came with 1"),
        (lambda: wsd.pipe("bank"), "several texts"),
        (lambda: Disambiguator(watery, threshold=2), "threshold"),
        (lambda: Disambiguator(watery, scope="page"), "scope"),
        (lambda: Disambiguator("bundeld"), "Did you mean 'bundled'"),
        (lambda: Disambiguator(inventory=watery.inventory), "WordNet's senses only"),
    ]:
        with pytest.raises(InputError, match=message):
            call()


def test_pipe_is_lazy_and_a_pickled_copy_agrees(watery):
    wsd = Disambiguator(watery, "drso", seed=3)
    first = next(wsd.pipe(itertools.repeat(TEXT)))
    assert first == pickle.loads(pickle.dumps(wsd))(TEXT)


@pytest.mark.parametrize(
    ("read_ahead", "expected"),
    [
        (False, ["score bank", "score bass", "score crane"]),
        (True, ["begin bass", "score bank", "begin crane", "score bass", "score crane"]),
    ],
)
def test_a_scorer_hears_of_the_next_text_only_when_reading_ahead(
    small_inventory, read_ahead, expected
):
    events = []

    class Early:
        def begin(self, document):
            events.append(f"begin {document.text}")

        def score(self, choices):
            events.append(f"score {choices.document.text}")
            return np.zeros(len(choices))

    wsd = Disambiguator(Early(), inventory=small_inventory)
    list(wsd.pipe(iter(["bank", "bass", "crane"]), read_ahead=read_ahead))
    assert events == expected
