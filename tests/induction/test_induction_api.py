from dataclasses import replace

import numpy as np
import pytest

from swarmwsd.errors import InputError
from swarmwsd.formats.samples import Sample
from swarmwsd.induction import induce, inducer
from swarmwsd.induction.contextual import covers
from swarmwsd.induction.tagged import read_labelled
from swarmwsd.text.normalize import Affix, Normalizer


def clusters(result):
    return [use.cluster for use in result.uses]


def test_word2vec_finds_and_describes_the_senses(induced):
    money, river = induced.words["bank"].senses
    assert induced.agreement() == 1
    assert (money.name, money.size, river.name, river.size) == ("bank.1", 53, "bank.2", 27)
    assert "loan" in money.key_words and "loan" not in river.key_words
    assert all("bank" in example for example in river.examples)
    assert set(induced.embedder.nearest("reeds", 5)) <= set(river.key_words)
    assert set(induced.embedder.neighbours("reeds", 3)) <= {"bank", *river.key_words}
    assert induced.embedder.nearest("zebra") == []


def test_the_seed_decides_the_result_and_the_gold_senses_do_not(rows, induced):
    blind = induce([replace(row, sense="") for row in rows], method="word2vec")
    assert np.array_equal(blind.embedder.vectors, induced.embedder.vectors)
    assert clusters(blind) == clusters(induced) and blind.agreement() is None
    other = induce(rows, method="word2vec", seed=1)
    assert not np.array_equal(other.embedder.vectors, induced.embedder.vectors)


def test_raw_text_is_searched_by_the_users_rules(rows):
    texts = [f"The {row.sentence.replace('bank', 'BANKni')}" for row in rows]
    rules = Normalizer(["the"], affixes=[Affix.parse("-ni")])
    result = induce(iter(texts), "bank", normalizer=rules, method="word2vec", max_uses=30)
    assert [use.sample.form for use in result.uses] == ["BANKni"] * 30
    assert max(use.sample.row for use in result.uses) > 60
    assert "the" not in result.embedder.words
    assert result.words["bank"].forms == ["bankni"]


def test_without_words_common_ones_are_chosen(text_file):
    result = induce(text_file, normalizer=Normalizer(["loan"]), method="word2vec", senses=1)
    assert next(iter(result.words)) == "bank" and "loan" not in result.words


def test_rare_words_and_unknown_contexts_get_no_cluster(rows):
    odd = [
        Sample("zzz bank qqq", "bank", "", 4, 8, row=90),
        Sample("no such word", "bank", "", 0, 12, row=91, absent=True),
        *[Sample("river crane", "crane", "", 6, 11, row=92)] * 20,
    ]
    with pytest.warns(UserWarning) as caught:
        result = induce(rows + odd, method="word2vec")
    assert clusters(result)[80:] == [""] * 22
    assert "no known word" in result.uses[80].reason
    assert "not in its sentence" in result.uses[81].reason
    assert "1 different" in result.left_out["crane"]
    said = " ".join(str(warning.message) for warning in caught)
    assert "row 90" in said and "'crane' is left out" in said


def test_labels_seed_and_name_the_clusters(rows):
    result = induce(rows, labelled=rows[:12], method="word2vec")
    assert clusters(result) == [row.sense for row in rows]
    assert sum(sense.size for sense in result.words["bank"].senses) == 80
    scores = result.words["bank"].validation.scores()
    assert scores["accuracy"] == 100 > scores["commonest sense"]
    assert result.agreement() is None


def test_one_label_names_one_cluster_only(rows):
    result = induce(rows, labelled=rows[:1], method="word2vec")
    assert clusters(result) == [row.sense.replace("money", "bank.1") for row in rows]


def test_tagged_text(tmp_path):
    path = tmp_path / "tagged.txt"
    path.write_text(
        "The Bank/money.1 and/or the bank/river, see http://x.org/bank/page on 1/2.\n"
        "Both of the banks/river flooded.\n"
    )
    with pytest.warns(UserWarning, match="not induced: and$"):
        found = read_labelled(path, [], Normalizer())
    assert [(s.word, s.form, s.sense) for s in found] == [
        ("bank", "Bank", "money.1"),
        ("bank", "bank", "river"),
        ("bank", "banks", "river"),
    ]
    assert "money" not in found[0].sentence


def test_an_encoder_sees_the_dictionary_form_and_needs_a_known_word(rows, tiny_encoder):
    odd = [
        Sample("the river banks", "bank", "", 10, 15),
        Sample("the river bank", "bank", "", 10, 14),
        Sample("bank!", "bank", "", 0, 4),
        Sample("銀行 bank", "bank", "", 3, 7),
    ]
    with pytest.warns(UserWarning, match="no known word"):
        result = induce(odd + rows[:20], base=tiny_encoder, senses=2)
    assert [use.point for use in result.uses[:5]] == [0, 0, None, None, 1]
    assert np.allclose(np.linalg.norm(result.words["bank"].vectors, axis=1), 1, atol=1e-5)


def test_an_uncovered_language_gets_word2vec_if_there_is_enough_of_it(
    rows, tiny_encoder, monkeypatch
):
    assert covers(tiny_encoder, ["river water money guitar"])
    assert not covers(tiny_encoder, ["bilbiloota harkaa"]) and not covers(tiny_encoder, ["銀行"])
    monkeypatch.setattr(inducer, "choose_encoder", lambda *_: tiny_encoder)
    with pytest.warns(UserWarning, match="know little of this language"):
        assert induce(rows[:10]).settings.method == "encoder"
    monkeypatch.setattr(inducer, "ENOUGH_FOR_WORD2VEC", 100)
    assert induce(rows).settings.method == "word2vec"


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ([" ... "], {}, "no words"),
        (["a short text"], {}, "too short"),
        (["the bank. a bank."], {"words": "bank"}, r"too few uses \(2 "),
        (["the bank"], {"words": "the", "normalizer": Normalizer(["the"])}, "stop words"),
        (["the bank"], {"words": " "}, "empty"),
        (["the bank"], {"senses": 0}, "senses must be"),
        (["the bank"], {"seed": -1}, "seed"),
        (["the bank"], {"sense": 2}, "Did you mean 'senses'"),
        (["the bank"], {"base": "x"}, "takes no base"),
    ],
)
def test_bad_input_names_its_cause(texts, options, message):
    with pytest.raises(InputError, match=message):
        induce(texts, method="word2vec", **options)
