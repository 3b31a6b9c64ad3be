import shutil

import pytest

from swarmwsd.errors import InputError
from swarmwsd.formats.semcor import read_semcor

TAGGED = """<contextfile concordance="brown"><context filename="br-a01" paras="yes"><p pnum="1">
<s snum="1">
<wf cmd="done" pos="NNP" lemma="person" wnsn="1" lexsn="1:03:00::" pn="person">Ada_Obi</wf>
<wf cmd="done" pos="VB" lemma="take_place" wnsn="1" lexsn="2:30:00::">took_place</wf>
<punc>``</punc>
<wf cmd="done" pos="JJ" lemma="previous" wnsn="1" lexsn="5:00:00:preceding(a):00">previous</wf>
<wf cmd="done" pos="NN" lemma="bank" wnsn="1;2" lexsn="1:17:01::;1:14:00::">banks</wf>
</s><s snum="2">
<wf cmd="ignore" pos="DT">The</wf>
<wf cmd="done" pos="JJ" lemma="such" wnsn="0" lexsn="5:00:01:specified:00">such</wf>
<wf cmd="done" pos="NN" lemma="process" wnsn="0;1" lexsn="1:22:00::;1:04:00::">processes</wf>
</s></p></context></contextfile>
"""


@pytest.fixture
def folder(tmp_path):
    root = tmp_path / "not-brownv" / "semcor"
    for name in ("brown1/tagfiles/br-b01.xml", "brownv/tagfiles/br-a03.xml"):
        (root / name).parent.mkdir(parents=True)
        (root / name).write_text(TAGGED)
    return root


def test_targets_are_the_words_with_a_sense_in_wordnet_3(folder):
    document, gold, _ = next(read_semcor(folder))
    assert document.text == 'Ada Obi took place " previous banks\nThe such processes'
    assert [(s.text[t.start : t.end], t.pos, gold[t.id]) for s, t in document.targets()] == [
        ("took place", "v", {"take_place%2:30:00::"}),
        ("previous", "a", {"previous%5:00:00:preceding:00"}),
        ("banks", "n", {"bank%1:17:01::", "bank%1:14:00::"}),
        ("processes", "n", {"process%1:04:00::"}),
    ]
    tags = [word.tag for sentence in document.sentences for word in sentence.words]
    assert tags == ["name", "v", "a", "n", "function", "a", "n"]


def test_the_zip_file_equals_the_folder_and_brownv_is_marked(folder):
    (folder / "brown1/tagfiles/._br-b01.xml").write_bytes(b"\0\5")  # as macOS adds to archives
    archive = shutil.make_archive(folder.parent / "semcor", "zip", folder.parent, "semcor")
    documents = list(read_semcor(archive))
    assert documents == list(read_semcor(folder))
    assert [(d.document.id, d.complete) for d in documents] == [("br-a03", False), ("br-b01", True)]


@pytest.mark.parametrize(
    "text", [TAGGED[:300], '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'], ids=["cut", "entity"]
)
def test_a_bad_file_is_named(folder, text):
    (folder / "brownv/tagfiles/br-a03.xml").write_text(text)
    with pytest.raises(InputError, match=r"br-a03\.xml"):
        list(read_semcor(folder))


def test_another_folder_or_file_is_refused(tmp_path):
    (tmp_path / "notes.txt").touch()
    for path, message in [(tmp_path, "no SemCor files"), (tmp_path / "notes.txt", "neither")]:
        with pytest.raises(InputError, match=message):
            list(read_semcor(path))
