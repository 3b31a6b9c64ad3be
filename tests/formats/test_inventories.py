import gzip
import random
from contextlib import suppress

import pytest

from swarmwsd.errors import InputError, LimitError
from swarmwsd.formats import lmf
from swarmwsd.formats.inventories import inventory_from_samples, read_inventory
from swarmwsd.formats.rules import read_normalizer
from swarmwsd.formats.samples import Sample
from swarmwsd.lexicon import CustomInventory, Entry

LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="ha" label="Tiny" language="ha" email="" license="" version="1">
<LexicalEntry id="e1"><Lemma writtenForm="ƙasa" partOfSpeech="n"/><Form writtenForm="ƙasashe"/>
  <Sense id="ƙasa-2" synset="country"><Count>7</Count></Sense>
  <Sense id="ƙasa-1" synset="soil"><SenseRelation relType="derivation" target="yanki-1"/></Sense>
</LexicalEntry>
<LexicalEntry id="e2"><Lemma writtenForm="yanki" partOfSpeech="s"/>
  <Sense id="yanki-1" synset="region"/></LexicalEntry>
<LexicalEntry id="e3"><Lemma writtenForm="turɓaya" partOfSpeech="n"/>
  <Sense id="turɓaya-1" synset="soil"/></LexicalEntry>
<Synset id="country" ili="" partOfSpeech="n"><Definition>a nation's land</Definition>
  <SynsetRelation relType="hypernym" target="region"/><Example>ƙasar Nijar</Example></Synset>
<Synset id="region" ili="" partOfSpeech="n"><SynsetRelation relType="hyponym" target="country"/>
</Synset>
<Synset id="soil" ili="" partOfSpeech="n"><Definition>earth</Definition></Synset>
</Lexicon></LexicalResource>
"""


def write(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / name


def test_a_table_gives_every_field_and_round_trips(tmp_path):
    text = "Word;Sense;Definition;POS;frequency;synset;examples;forms\n"
    text += "doki;1.10;a horse;Noun;1 200;horse;a|b;dawaki, dokin\ndoki;1.1\ndoki;1.1\n"
    inventory = read_inventory(write(tmp_path, "i.csv", text))
    horse = Entry("doki", "1.10", "a horse", "n", 1200, "horse", ("a", "b"), ("dawaki", "dokin"))
    assert inventory.entries == (horse, Entry("doki", "1.1"))
    again = CustomInventory.from_json(inventory.to_json())
    assert (again.entries, again.identity) == (inventory.entries, inventory.identity)


def test_bad_senses_are_reported_with_their_rows(tmp_path):
    text = "word,sense,gloss,frequency\na,1,x\nA,1,y\n,2\nb,\nc,1,z,many\n"
    with pytest.raises(InputError, match=r"(?s)earlier.*3.*word is.*4.*sense is.*5.*whole.*6"):
        read_inventory(write(tmp_path, "i.csv", text))


def test_a_slip_in_a_word_is_reported(tmp_path):
    with pytest.warns(UserWarning, match="count as two: row 3"):
        read_inventory(write(tmp_path, "i.csv", "word,sense\nbank,1\nbank.,2\n"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.xml", LMF),
        ("packed.xml.gz", gzip.compress(LMF.encode())),
        ("windows.XML", LMF.replace("\n", "\r\n").replace("UTF-8", "utf-8").encode("utf-8-sig")),
        ("wide.xml", LMF.replace("UTF-8", "UTF-16").encode("utf-16")),
    ],
    ids=lambda value: value if value[:1] in ("p", "w") else "",
)
def test_a_wordnet_keeps_its_synsets_and_relations(tmp_path, name, content):
    inventory = read_inventory(write(tmp_path, name, content))
    assert [inventory.keys[row] for row in inventory.candidates("Ƙasa", "n")] == [
        "ƙasa-2",
        "ƙasa-1",
    ]
    assert inventory.entries[0][2:] == (
        "a nation's land",
        "n",
        7,
        "country",
        ("ƙasar Nijar",),
        ("ƙasashe",),
    )
    assert inventory.sense(2).pos == "a"
    glossary = inventory.glossary()
    assert glossary.glosses[1].lemmas == ("ƙasa", "turɓaya")
    relations = {name: pairs.tolist() for name, pairs in glossary.relations.items()}
    assert relations == {"hypernym": [[0, 2]], "derivation": [[1, 2]]}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('.dtd">', '.dtd" [<!ENTITY a "b">]>', "not WN-LMF"),
        ("<Count>", "<Count", "line 6"),
        ('synset="region"', 'synset="lost"', "yanki-1 has the unknown synset lost"),
        (' writtenForm="yanki"', "", "a required part"),
        ("<Count>7", "<Count>seven", "not valid"),
    ],
)
def test_a_bad_wordnet_names_its_cause(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read_inventory(write(tmp_path, "w.xml", LMF.replace(old, new)))


def test_a_wordnet_is_measured_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(lmf, "LARGEST_WORDNET", 1000)
    with pytest.raises(LimitError):
        read_inventory(write(tmp_path, "w.xml.gz", gzip.compress(LMF.encode())))


def test_a_damaged_wordnet_is_read_or_refused(tmp_path):
    rng, parts = random.Random(0), LMF.replace(" ", " \0").replace(">", ">\0").split("\0")
    for _ in range(200):
        at = rng.randrange(len(parts))
        damaged = [*parts[:at], *rng.choices(parts, k=rng.randrange(2)), *parts[at + 1 :]]
        with suppress(InputError):
            assert read_inventory(write(tmp_path, "w.xml", "".join(damaged))).glossary().glosses


def labelled(*pairs):
    return [Sample(word, word, sense, 0, len(word)) for word, sense in pairs]


def test_labels_make_an_inventory_in_any_row_order():
    samples = labelled(("bank", "a"), ("bank", "b"), ("bank", "b"), ("bass", "a"), ("bass", ""))
    inventory = inventory_from_samples(samples)
    found = [(entry.lemma, entry.key, entry.frequency) for entry in inventory.entries]
    assert found == [("bank", "b", 2), ("bank", "a", 1), ("bass", "a", 1)]
    assert inventory_from_samples(samples[::-1]).identity == inventory.identity


def test_labels_give_counts_to_an_inventory(small_inventory, wordnet):
    counted = inventory_from_samples(labelled(("bank", "river")), small_inventory)
    assert counted.counts.tolist()[:3] == [0, 1, 4]
    assert (counted.keys, counted.links) == (small_inventory.keys, small_inventory.links)
    part = inventory_from_samples(labelled(("bank", "bank%1:17:01::")), wordnet)
    assert len(part.keys) == len(wordnet.candidates("bank"))
    assert part.counts.sum() == part.counts[part.keys.index("bank%1:17:01::")] == 1


def test_rules_come_from_files(tmp_path):
    rules = read_normalizer(
        stop_words=write(tmp_path, "s.txt", "# Hausa\r\nDa, ne\r\n\r\nce # too".encode("utf-16")),
        variants=write(tmp_path, "v.csv", "Variant;Standard\nkasa;ƙasa\n"),
        affixes=write(tmp_path, "a.csv", "affix,replacement\n'-r\n–aje,a\nma-\n"),
    )
    assert rules.tokens("Kasar da gidaje ne ce manoma") == ["ƙasa", "gida", "noma"]


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("affixes", "affix\ning\n", "suffix as -ing.*row 2"),
        ("variants", "variant,standard\na,b\na,c\n", "another standard: row 3"),
        ("variants", "variant,standard\na,b\nb,c\n", "itself listed.*row 2"),
        ("variants", "variant,standard\na b,c\n", "one word each: row 2"),
    ],
)
def test_bad_rules_are_reported(tmp_path, option, text, message):
    with pytest.raises(InputError, match=message):
        read_normalizer(**{option: write(tmp_path, "r.csv", text)})
