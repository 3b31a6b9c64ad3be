import json

import pytest

from swarmwsd.cli import main

CONLLU = """\
#newdoc   id=1
# text = Adam eve baktı.
1\tAdam\t_\t_\tx\t_\t3\tnsubj\t_\t_
2-3\tevebaktı\t_\t_\t_\t_\t_\t_\t_\tA=b
2\teve\twrong\tX\t_\tCase=Nom\t3\tobl\t_\t_
2.1\tgap\tgap\tVERB\t_\t_\t_\t_\t3:conj\t_
3\tbaktı\t_\t_\t_\t_\t0\troot\t_\tSpaceAfter=No
4\t.\t_\t_\t_\t_\t3\tpunct\t_\t_


# the end
"""


def morph(*arguments):
    return main(["morph", *map(str, arguments)])


def test_analyze_changes_three_columns_of_words_and_nothing_else(morph_folder, tmp_path, capsys):
    (tmp_path / "in.conllu").write_text(CONLLU, "utf-8")
    assert morph("analyze", "-m", morph_folder, "-i", tmp_path / "in.conllu") == 0
    expected = CONLLU
    for old, new in {
        "Adam\t_\t_\tx\t_": "Adam\tadam\tNOUN\tx\tCase=Nom|Number=Sing",
        "wrong\tX\t_\tCase=Nom": "ev\tNOUN\t_\tCase=Dat|Number=Sing",
        "3\tbaktı\t_\t_\t_\t_": "3\tbaktı\tbak\tVERB\t_\tTense=Past",
        ".\t_\t_": ".\t.\tPUNCT",
    }.items():
        expected = expected.replace(old, new)
    assert capsys.readouterr().out == expected


def test_segment_answers_line_for_line(morph_folder, tmp_path, capsys):
    (tmp_path / "words").write_text("dallarda\n\n doktor \tignored\r\n", "utf-8")
    assert morph("segment", "-m", morph_folder, "-i", tmp_path / "words") == 0
    assert capsys.readouterr().out == "dallarda\tdal @@lar @@da\n\ndoktor\tdoktor\n"


def test_train_writes_a_model_and_a_report_that_escapes_text(morph_data, tmp_path, capsys):
    treebank, folder = morph_data / "turkish.conllu", tmp_path / "model"
    words = tmp_path / "dev.tsv"
    words.write_text("<b>$evde$\t<b>$e/v/d/e$\n", "utf-8")
    files = [treebank, morph_data / "turkish-morphemes.tsv", "--dev", treebank, "--dev", words]
    assert morph("train", *files, "--epochs", 1, "-o", folder) == 0
    assert "morpheme F1" in capsys.readouterr().out
    page = (folder / "report.html").read_text("utf-8")
    assert page.count("<img") == 7 and "t-SNE" in page and "Attention in a sentence" in page
    assert "&lt;b&gt;" in page and "<b>$" not in page
    assert {path.name for path in tmp_path.iterdir()} == {"model", "dev.tsv"}
    assert morph("evaluate", "-m", folder, treebank, "--json") == 0
    assert json.loads(capsys.readouterr().out)["tagged"]["words"] > 200


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--ablate", "no-cnm"], "Did you mean 'no-cnn'"),
        (["--ablate", "transformer-only", "--ablate", "no-transformer"], "at least one branch"),
        (["--epochs", "0"], "at least 1"),
        (["--dev", "{data}/turkish-morphemes.tsv"], "the training data has only"),
        (["--dev", "{data}/missing.conllu"], "No such file"),
        (["-o", "{data}"], "not a swarmwsd model"),
    ],
)
def test_bad_training_options(morph_data, tmp_path, capsys, options, cause):
    options = [option.format(data=morph_data) for option in options]
    assert morph("train", morph_data / "turkish.conllu", "-o", tmp_path / "m", *options) == 1
    assert cause in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_a_bad_line_leaves_earlier_output_whole(morph_folder, tmp_path, capsys):
    (tmp_path / "in").write_text(CONLLU + "plain text\n", "utf-8")
    (tmp_path / "out").write_text("earlier")
    assert morph("analyze", "-m", morph_folder, "-i", tmp_path / "in", "-o", tmp_path / "out") == 1
    assert "line 12" in capsys.readouterr().err and (tmp_path / "out").read_text() == "earlier"


def test_tag_takes_an_analyzer(morph_folder, morph_data, capsys):
    options = ["--inventory", morph_data / "senses.csv", "--analyzer", morph_folder]
    line = ["tag", "Doktor kollara baktı.", "--fitness", "lesk", "--format", "jsonl", *options]
    assert main(list(map(str, line))) == 0
    assert json.loads(capsys.readouterr().out)["lemma"] == "kol"
