import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import torch

from swarmwsd import Disambiguator
from swarmwsd.encoders import HubEncoder
from swarmwsd.errors import InputError
from swarmwsd.formats.segmentations import Segmentation
from swarmwsd.lexicon import CustomInventory, Entry
from swarmwsd.lexicon.lookup import LookupAnalyzer
from swarmwsd.morphology import Corpus, MorphModel, Sizes, load_analyzer, preset, train
from swarmwsd.morphology.inspection import attention
from swarmwsd.morphology.settings import ABLATIONS
from swarmwsd.morphology.vocabulary import Vocabulary
from swarmwsd.training.sdm import SDMSettings
from swarmwsd.training.sdm.graph import build_graph

UNSEEN = [["Adam", "dallarda", "kaldı", "."], ["Doktor", "kollara", "baktı", "."]]
INVENTORY = CustomInventory(
    [Entry("dal", "branch", "kolu"), Entry("dal", "field", "alan"), Entry("kol", "arm", "organ")]
)


def test_lemmas_tags_and_morphemes_of_unseen_words(trained):
    assert not any(form.startswith(("dal", "kol")) for form in trained.training.forms)
    first, second = trained.model.analyze(UNSEEN)
    assert first[1][:3] == ("dallarda", "dal", "NOUN")
    assert [token.lemma for token in second] == ["doktor", "kol", "bak", "."]
    assert trained.model.segment(["dallarda"]) == [("dallarda", ("dal", "lar", "da"))]
    assert trained.scores["tagged"]["UPOS"] > 90
    assert trained.scores["tagged"]["features"] > 80
    assert trained.history.epochs[-1]["loss"] < trained.history.epochs[0]["loss"] / 2


def test_a_saved_or_pickled_model_answers_alike_in_any_batch_or_thread(trained, morph_folder):
    sentences = [[token.form for token in s] for s in trained.training.sentences[:12]] + UNSEEN
    expected, loaded = trained.model.analyze(sentences), MorphModel.load(morph_folder)
    assert loaded.settings == trained.model.settings
    assert pickle.loads(pickle.dumps(loaded)).analyze(sentences[::-1]) == expected[::-1]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda s: loaded.analyze([s])[0], sentences)) == expected


def test_long_and_odd_input_is_labelled_in_full(trained):
    model, odd = trained.model, ["x" * 5000, "漢字", "😀", "İ", "a b", "\t", "ko\u0308ylerde"]
    long, empty, strange = model.analyze([UNSEEN[0] * 150, [], odd])
    assert [token.form for token in long] == UNSEEN[0] * 150
    assert long[-3].lemma == "dal" and empty == []
    assert all(token.lemma and token.upos for token in strange)
    assert strange[0].lemma == odd[0] and strange[-1][:2] == (odd[-1], "köy")
    words = ["", *odd[:5], "evlerden" * 12]
    assert ["".join(item.morphs) for item in model.segment(words)] == words
    with pytest.raises(InputError, match="list of words"):
        model.analyze(["one string"])


def test_training_keeps_every_word_of_a_long_sentence(turkish, small):
    result = train(Corpus([turkish.tokens * 2]), settings=small())
    assert result.training.tokens == turkish.tokens * 2
    with pytest.raises(InputError, match="cannot segment"):
        result.model.segment(["ev"])


def test_canonical_morphemes_are_respelled(small):
    stems = ["tr", "cr", "dr", "fr", "sp", "carr", "marr", "bur", "cop", "den", "env", "stud"]
    words = [Segmentation(stem + "ied", (stem + "y", "ed")) for stem in stems]
    model = train(Corpus(words=words), settings=small(epochs=5, learning_rate=0.02)).model
    assert model.segment(["pried"])[0].morphs == ("pry", "ed")
    with pytest.raises(InputError, match="no CoNLL-U"):
        model.analyze(UNSEEN)


def test_a_treebank_without_lemmas_gives_none(turkish, small):
    sentences = [[token._replace(lemma="") for token in s] for s in turkish.sentences[:2]]
    [tokens] = train(Corpus(sentences), settings=small()).model.analyze(UNSEEN[:1])
    assert all(token.upos and not token.lemma for token in tokens)


def test_one_seed_gives_one_model_and_held_out_words_are_not_learned(turkish, small):
    corpus, settings = Corpus(words=turkish.words), small(holdout=0.2)
    first, second = (train(corpus, settings=settings) for _ in range(2))
    assert first.history.epochs == second.history.epochs
    assert sorted([*first.training.words, *first.development.words]) == sorted(corpus.words)
    assert len(first.development.words) == len(corpus.words) // 5


def test_a_fold_does_not_see_its_own_counts(turkish):
    vocabulary = Vocabulary.count(turkish.sentences[:2], [], preset())
    own = [form for form, _, _ in vocabulary.entries].index(turkish.sentences[0][1].form)
    assert vocabulary.entry_counts[:3, own].tolist() == [1, 0, 1]


def batch_of(model, corpus):
    return model.featurizer.batch([(0, corpus.sentences[0])], [(0, corpus.words[0])])


def test_the_loss_is_six_tenths_segmentation_and_four_tenths_classification(trained):
    network, batch = trained.model.network, batch_of(trained.model, trained.development)
    tagged, segmented = network(batch)
    expected = 0.6 * network.segmenter.loss(segmented, batch, batch.segmenting)
    expected += 0.4 * network.tagger.loss(tagged, batch.tagging)
    torch.testing.assert_close(network.loss(batch, tagged, segmented), expected)


@pytest.mark.parametrize("name", ABLATIONS)
def test_each_ablation_changes_the_network_and_all_of_it_learns(trained, small, name):
    corpus, settings = trained.training, small("default", name)
    model = MorphModel(Vocabulary.count(corpus.sentences, corpus.words, settings), settings)
    shapes = [[p.shape for p in m.network.parameters()] for m in (model, trained.model)]
    assert shapes[0] != shapes[1]
    batch = batch_of(model, corpus)
    model.network.loss(batch, *model.network(batch)).backward()
    assert all(parameter.grad is not None for parameter in model.network.parameters())


def test_the_paper_preset_has_its_sizes_and_trains_with_bpe(turkish, small, tmp_path):
    paper = preset("paper")
    published = {"width": 256, "maps": 128, "hidden": 128, "heads": 8, "feed_forward": 1024}
    assert paper.words == Sizes(**published, lstm_layers=2, transformer_layers=4)
    assert (paper.pieces, paper.epochs, paper.batch, paper.learning_rate) == (32_000, 30, 32, 1e-4)
    result = train(turkish, turkish, small("paper"))
    assert result.history.epochs[0]["score"] == -result.history.epochs[0]["development loss"]
    result.model.save(tmp_path / "m")
    loaded = MorphModel.load(tmp_path / "m")
    assert loaded.vocabulary.tokenizer.encode("doktor").tokens == ["doktor"]
    assert loaded.analyze(UNSEEN) == result.model.analyze(UNSEEN)


def test_attention_rows_are_distributions(trained):
    weights = attention(trained.model, Corpus(words=[Segmentation("defterlerden")]))
    assert weights.shape == (12, 12) and weights.sum(1) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("name", ["weights.safetensors", "vocabulary.json"])
def test_a_damaged_model_is_named(morph_folder, tmp_path, name):
    folder = shutil.copytree(morph_folder, tmp_path / "m")
    (folder / name).write_bytes((folder / name).read_bytes()[:200])
    with pytest.raises(InputError, match="is damaged"):
        MorphModel.load(folder)


def test_inflected_text_meets_an_inventory(morph_folder):
    def lemmas(analyzer):
        wsd = Disambiguator("first-sense", inventory=INVENTORY, analyzer=analyzer)
        return [(a.text, a.lemma) for a in wsd("Adam dallarda kaldı. Doktor kollara baktı.")]

    assert lemmas(LookupAnalyzer(INVENTORY)) == []
    expected = [("dallarda", "dal"), ("kollara", "kol")]
    assert lemmas(load_analyzer(morph_folder, INVENTORY)) == expected


def test_word_form_edges_join_the_diffusion_graph(trained, tiny_encoder):
    edges = trained.model.form_edges(UNSEEN)
    assert {("dallarda", "dal"), ("kollara", "kol")} <= set(edges)
    encoder, settings = HubEncoder(tiny_encoder), replace(SDMSettings(), propagation="gcn")
    without, joined = (build_graph(INVENTORY, encoder, settings, forms=f) for f in ([], edges))
    assert len(joined.hops[1]) == len(without.hops[1]) + 2
