import re
import shutil

import pytest

from swarmwsd.errors import InputError, MissingDataError
from swarmwsd.formats.downloads import BENCHMARKS
from swarmwsd.study import load_plugins, load_study


def test_lists_expand_into_labelled_entries(settings):
    settings["optimizer"] = [
        {"name": ["drso", "ga"], "population": [10, 20]},
        {"name": "drso", "label": "swarm", "population": 5},
    ]
    study = load_study(settings)
    assert {label: e.optimizer.population for label, e in study.optimizers.items()} == {
        "drso (population=10)": 10,
        "drso (population=20)": 20,
        "ga (population=10)": 10,
        "ga (population=20)": 20,
        "swarm": 5,
    }


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sedes": 3}, "Did you mean 'seeds'"),
        ({"optimizer": ["drs"]}, "Did you mean 'drso'"),
        ({"optimizer": {"name": "drso", "populaton": 3}}, "Did you mean 'population'"),
        ({"optimizer": {"name": "drso", "population": 0}}, "population must be"),
        ({"optimizer": {"name": "drso", "population": []}}, "population is an empty list"),
        ({"optimizer": {"population": 3}}, "has no name"),
        ({"optimizer": ["ga", "ga"]}, "two optimizer entries are called 'ga'"),
        ({"optimizer": []}, "at least one optimiser"),
        ({"optimizer": [3]}, "must be a name"),
        ({"budget": {"evaluation": 5}}, "Did you mean 'evaluations'"),
        ({"budget": {"evaluations": 0}}, "above 0"),
        ({"budget": {"seconds": "long"}}, "budget.seconds must be a number"),
        ({"budget": 100}, "budget = {"),
        ({"seeds": [1, 1]}, "without repeats"),
        ({"seeds": 90_000}, "the limit is"),
        ({"generated": {"variabls": 3}}, "Did you mean 'variables'"),
        ({"generated": {}}, "variables"),
        ({"generated": []}, "no problems"),
        ({"fitness": "lesk"}, "need each other"),
        ({"fitness": "lsek"}, "Did you mean 'lesk'"),
        ({"data": "sensevall2"}, "Did you mean 'senseval2'"),
        ({"data": "absent.xml"}, "absent.xml does not exist"),
    ],
)
def test_a_mistake_is_named(settings, change, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load_study(settings | change)


def test_a_missing_data_set_says_how_to_get_it(settings):
    with pytest.raises(MissingDataError, match="swarmwsd data get senseval3"):
        load_study(settings | {"data": "senseval3", "fitness": "lesk"})


def test_a_broken_file_is_named(tmp_path):
    (tmp_path / "a.toml").write_text("seeds = \n")
    with pytest.raises(InputError, match=r"a\.toml.*line 1"):
        load_study(tmp_path / "a.toml")
    (tmp_path / "a.py").write_text("import absent_module\n")
    with pytest.raises(InputError, match=r"a\.py.*absent_module"):
        load_plugins([tmp_path / "a.py"])


def test_every_example_loads_from_a_data_folder(tmp_path, demo):
    for name in [*BENCHMARKS, "semcor"]:
        (tmp_path / name).mkdir()
        shutil.copy(demo, tmp_path / name / f"{name}.data.xml")
        shutil.copy(demo.with_name("demo.gold.key.txt"), tmp_path / name / f"{name}.gold.key.txt")
    files = (demo.parents[1] / "studies").glob("*.toml")
    studies = {path.stem: load_study(path, data=tmp_path) for path in files}
    population = studies["paper-population"]
    assert [e.optimizer.population for e in population.optimizers.values()] == [10, 1000, 2000]
    assert population.data["senseval3"].path == tmp_path / "senseval3" / "senseval3.data.xml"
    assert (len(population.data), population.budget.max_iterations) == (5, 1000)


def test_data_is_cut_at_sentences_with_its_gold(settings, demo):
    def read(**extent):
        study = load_study(settings | {"data": {"name": demo, **extent}, "fitness": "lesk"})
        (source,) = study.data.values()
        return source.read()

    whole, second, short = read(), read(skip=1, documents=1), read(words=30)
    assert second.documents == whole.documents[1:2]
    assert set(second.gold) == {target.id for _, target in second.documents[0].targets()}
    assert short.words >= 30 > read(sentences=len(short.documents[0].sentences) - 1).words
    assert len({whole.digest(), second.digest(), short.digest(), read().digest()}) == 3
