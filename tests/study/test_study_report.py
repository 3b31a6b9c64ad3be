import pandas as pd

from swarmwsd.cli import main
from swarmwsd.report.latex import latex_table
from swarmwsd.study import load_study, report, run_study

STUDY = """
title = "<script>x</script>"
seeds = 2
budget = { evaluations = 300 }
fitness = ["first-sense"]
optimizer = ["ga", "random", { name = "drso", label = '=$\\frac{ & 1%$', population = 5 }]

[[data]]
name = "demo"
sentences = 3
development = true

[[data]]
name = "demo"
sentences = 4
"""


def test_the_command_writes_a_whole_report(tmp_path, demo, capsys):
    (tmp_path / "study.toml").write_text(STUDY, encoding="utf-8-sig")
    out = tmp_path / "out"
    command = ["study", str(tmp_path / "study.toml"), "-o", str(out)]
    assert main([*command, "--data", str(demo.parent)]) == 0
    printed = capsys.readouterr()
    assert "Separable" in printed.out
    (warning,) = printed.err.splitlines()
    assert "shares 3 sentences with the development data" in warning

    html = (out / "report.html").read_text(encoding="utf-8")
    assert "<script" not in html
    for words in ("Model error", "Search error", "A plain baseline beats", "Friedman", "Wilcoxon"):
        assert words in html
    drawn = {path.stem for path in (out / "figures").glob("*.svg")}
    assert html.count("data:image/svg+xml") == len(drawn)
    assert {"f1-iterations", "targets", "diversity", "time-words", "critical-difference"} <= drawn
    assert r"=\$\textbackslash{}frac\{ \& 1\%\$" in (out / "tables" / "results.tex").read_text()
    runs = pd.read_csv(out / "runs.csv")
    assert len(runs) == 2 * 3 * 2
    assert runs["optimizer"].iloc[-1].startswith("'=")

    assert main(command) == 1
    assert "unknown data set 'demo'" in capsys.readouterr().err


def test_files_of_an_earlier_report_go_and_the_users_stay(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(report._Report, "convergence", lambda self: None)
    run_study(load_study(settings), tmp_path, figures="pdf")
    assert (tmp_path / "figures" / "critical-difference.pdf").read_bytes().startswith(b"%PDF")
    (tmp_path / "figures" / "mine.pdf").touch()
    run_study(load_study(settings | {"optimizer": "random"}), tmp_path, extend=True)
    assert [path.name for path in (tmp_path / "figures").iterdir()] == ["mine.pdf"]


def test_latex_table():
    frame = pd.DataFrame({"a_b": ["[x]"], "F1": [71.26]})
    assert latex_table(frame, ".1f").splitlines() == [
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"a\_b & F1 \\",
        r"\midrule",
        r"{[}x] & 71.3 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]
