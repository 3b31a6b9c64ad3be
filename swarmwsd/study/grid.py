"""A study's settings: reading the TOML file, checking it and expanding its lists into a grid."""

import inspect
import math
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from swarmwsd.errors import InputError, LimitError, unknown
from swarmwsd.formats.text import read_text
from swarmwsd.pipeline.resolve import BUILDERS
from swarmwsd.search import OPTIMIZERS, Limits, Optimizer, get_optimizer
from swarmwsd.search.problems import clustered, frustrated
from swarmwsd.search.settings import check_number
from swarmwsd.study.corpora import Source, locate
from swarmwsd.study.plugins import code_digest

MOST_RUNS = 100_000
_LISTS = ("data", "generated", "fitness", "optimizer")
_KEYS = ("title", "seeds", "budget", "measure_scoring", *_LISTS)
_BUDGETS = {"evaluations": int, "iterations": int, "seconds": float}
_EXTENTS = ("documents", "sentences", "words")
_DATA_KEYS = ("name", "gold", "development", "skip", *_EXTENTS)


@dataclass(frozen=True, kw_only=True)
class Model:
    """What `load_fitness` and `Fitness.scaled` need to make one fitness of the grid."""

    spec: Any
    inventory: Path | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    scope: str | None = None
    unary: float = 1.0
    coherence: float = 1.0
    code: str = ""


@dataclass(frozen=True, kw_only=True)
class Generated:
    """`count` problems, each `function(seed=first + i, **parameters)`."""

    function: Callable[..., Any]
    parameters: Mapping[str, Any]
    count: int = 10
    first: int = 0
    development: bool = False
    code: str = ""


@dataclass(frozen=True, kw_only=True)
class Entrant:
    """An optimiser with its parameters. `family` is its name without them."""

    optimizer: Optimizer
    family: str
    code: str = ""


@dataclass(frozen=True, kw_only=True)
class Study:
    """A checked grid. Each mapping's keys are the labels that reports use."""

    title: str
    seeds: tuple[int, ...]
    budget: Limits
    data: Mapping[str, Source]
    fitnesses: Mapping[str, Model]
    generated: Mapping[str, Generated]
    optimizers: Mapping[str, Entrant]
    measure_scoring: bool = False


def load_study(
    settings: str | Path | Mapping[str, Any],
    *,
    data: str | Path | None = None,
    plugins: Mapping[str, Any] | None = None,
) -> Study:
    """Check a TOML file, or a mapping of the same shape, and expand it.

    Args:
        data: a folder to search for named data sets, before those that were downloaded.
        plugins: further names: `Optimizer`s, `Scorer`s or `Fitness`es (classes or instances), and
            functions that make an objective from `seed` and their own keywords.
    """
    if data is not None and not Path(data).is_dir():
        raise InputError(f"the data folder {data} does not exist")
    folder = Path(data) if data is not None else None
    if isinstance(settings, Mapping):
        return _Reader(Path(), folder, plugins or {}).study(settings, "Study")
    path = Path(settings)
    text = read_text(path)
    try:
        return _Reader(path.parent, folder, plugins or {}).study(tomllib.loads(text), path.stem)
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{path}: {error}") from error


@dataclass(frozen=True)
class _Reader:
    """Reads entries, with paths relative to `base`."""

    base: Path
    data_folder: Path | None
    plugins: Mapping[str, Any]

    def study(self, settings: Mapping[str, Any], title: str) -> Study:
        _check_keys(settings, _KEYS, "key")
        data, generated, fitnesses, optimizers = (
            _entries(kind, settings.get(kind, []), getattr(self, kind)) for kind in _LISTS
        )
        if not optimizers:
            raise InputError('name at least one optimiser, such as optimizer = ["drso", "ga"]')
        if not (data or generated):
            raise InputError("there are no problems: add [[data]] or [[generated]]")
        if bool(data) != bool(fitnesses):
            raise InputError("[[data]] and [[fitness]] need each other: give both or neither")
        seeds = _seeds(settings.get("seeds", 5))
        runs = (len(data) * len(fitnesses) + len(generated)) * len(optimizers) * len(seeds)
        if runs > MOST_RUNS:
            raise LimitError(f"the grid has {runs:,} runs; the limit is {MOST_RUNS:,}")
        return Study(
            title=_typed("title", settings.get("title", title), str),
            seeds=seeds,
            budget=_budget(settings.get("budget")),
            data=data,
            fitnesses=fitnesses,
            generated=generated,
            optimizers=optimizers,
            measure_scoring=_typed("measure_scoring", settings.get("measure_scoring", False), bool),
        )

    def data(self, name: str, entry: dict[str, Any]) -> Source:
        _check_keys(entry, _DATA_KEYS, "key")
        gold = self.base / _typed("gold", entry["gold"], str) if "gold" in entry else None
        path, gold = locate(name, gold, self.base, self.data_folder)
        return Source(
            path=path,
            gold=gold,
            development=_typed("development", entry.get("development", False), bool),
            skip=check_number("skip", entry.get("skip", 0), int, 0),
            **{key: check_number(key, entry[key], int, 1) for key in _EXTENTS if key in entry},
        )

    def generated(self, name: str, entry: dict[str, Any]) -> Generated:
        functions: dict[str, Callable[..., Any]] = {
            "frustrated": frustrated,
            "clustered": clustered,
        }
        functions |= {key: value for key, value in self.plugins.items() if inspect.isroutine(value)}
        if name not in functions:
            raise unknown("generator", name, functions)
        development = _typed("development", entry.pop("development", False), bool)
        first = MOST_RUNS if development else 0  # never the problems that are reported on
        own: dict[str, Any] = {
            "count": check_number("count", entry.pop("count", 10), int, 1, MOST_RUNS),
            "first": check_number("first", entry.pop("first", first), int, 0),
            "development": development,
        }
        signature = inspect.signature(functions[name])
        _check_keys(entry, [*signature.parameters.keys() - {"seed"}, *own], "key")
        try:
            signature.bind(seed=0, **entry)
        except TypeError as error:
            raise InputError(str(error)) from error
        return Generated(function=functions[name], parameters=entry, code=self._code(name), **own)

    def fitness(self, name: str, entry: dict[str, Any]) -> Model:
        own: dict[str, Any] = {
            key: check_number(key, entry.pop(key), float)
            for key in ("unary", "coherence")
            if key in entry
        }
        if "scope" in entry:
            own["scope"] = _typed("scope", entry.pop("scope"), str)
        if "inventory" in entry:
            own["inventory"] = (
                self.base / _typed("inventory", entry.pop("inventory"), str)
            ).resolve()
        spec: Any = name
        if name in self.plugins:
            spec, entry = _instance(self.plugins[name], entry), {}
        elif name in BUILDERS:
            pass
        elif not (spec := (self.base / name).resolve()).exists():
            raise unknown(
                "fitness", name, [*BUILDERS, *self.plugins, "RECIPE.toml", "MODEL_FOLDER"]
            )
        return Model(spec=spec, options=entry, code=self._code(name), **own)

    def optimizer(self, name: str, entry: dict[str, Any]) -> Entrant:
        if name not in (*self.plugins, *OPTIMIZERS) and "+" not in name:
            raise unknown("optimiser", name, [*OPTIMIZERS, *self.plugins])
        plain = _instance(self.plugins[name], {}) if name in self.plugins else name
        return Entrant(optimizer=get_optimizer(plain, **entry), family=name, code=self._code(name))

    def _code(self, name: str) -> str:
        return code_digest(self.plugins[name]) if name in self.plugins else ""


def _entries(kind: str, given: Any, read: Callable[[str, dict[str, Any]], Any]) -> dict[str, Any]:
    """One kind's entries by label. An entry is a name or a table."""
    entries: dict[str, Any] = {}
    for table in given if isinstance(given, list | tuple) else [given]:
        table = {"name": table} if isinstance(table, str | Path) else table
        if not isinstance(table, Mapping):
            raise InputError(f"each {kind} must be a name or a [[{kind}]] table, not {table!r}")
        table = {"name": "frustrated", **table} if kind == "generated" else dict(table)
        if "name" not in table:
            raise InputError(f"a [[{kind}]] table has no name; its keys are: {', '.join(table)}")
        for label, entry in _expand(kind, table):
            if label in entries:
                raise InputError(f"two {kind} entries are called {label!r}; give one a label")
            try:
                entries[label] = read(_typed("name", entry.pop("name"), str), entry)
            except InputError as error:
                raise InputError(f"{kind} {label}: {error}") from error
    return entries


def _expand(kind: str, table: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each combination of the table's lists, with a label that tells it from the others."""
    label = _typed("label", table.pop("label", ""), str)
    varied = [key for key, value in table.items() if isinstance(value, list | tuple)]
    choices = {key: value if key in varied else [value] for key, value in table.items()}
    for key in varied:
        if not table[key]:
            raise InputError(f"{key} is an empty list in a [[{kind}]] table")
    if math.prod(map(len, choices.values())) > MOST_RUNS:
        raise LimitError(f"a [[{kind}]] table has more than {MOST_RUNS:,} combinations")
    hidden = ("name", "gold", "inventory", "development", "count")
    shown = sorted(varied if label else table.keys() - set(hidden))
    for values in product(*choices.values()):
        entry = dict(zip(choices, values, strict=True))
        name = Path(str(entry["name"])).name.removesuffix(".xml").removesuffix(".data")
        details = ", ".join(f"{key}={entry[key]}" for key in shown)
        yield (label or name) + f" ({details})" * bool(details), entry


def _instance(plugin: Any, keywords: Mapping[str, Any]) -> Any:
    if not inspect.isclass(plugin):
        _check_keys(keywords, ["scope", "unary", "coherence", "inventory"], "key")
        return plugin
    try:
        return plugin(**keywords)
    except TypeError as error:
        raise InputError(str(error)) from error


def _seeds(given: Any) -> tuple[int, ...]:
    if not isinstance(given, list | tuple):
        return tuple(range(check_number("seeds", given, int, 1, MOST_RUNS)))
    seeds = tuple(check_number("each seed", seed, int, 0, 2**62) for seed in given)
    if not seeds or max(Counter(seeds).values()) > 1:
        raise InputError(f"seeds must be a count or a list without repeats, not {given!r}")
    return seeds


def _budget(given: Any) -> Limits:
    if not isinstance(given, Mapping) or not given:
        raise InputError("set each problem's budget, such as budget = { evaluations = 20000 }")
    _check_keys(given, _BUDGETS, "[budget] key")
    budget = {}
    for key, value in given.items():
        budget[f"max_{key}"] = check_number(f"budget.{key}", value, _BUDGETS[key])
        if not 0 < value < math.inf:
            raise InputError(f"budget.{key} must be finite and above 0, not {value}")
    return Limits(**budget)


def _check_keys(table: Mapping[str, Any], known: Any, what: str) -> None:
    for key in table:
        if key not in known:
            raise unknown(what, key, known)


def _typed(name: str, value: Any, kind: type) -> Any:
    if kind is str and isinstance(value, Path):
        return str(value)
    if not isinstance(value, kind):
        wanted = "true or false" if kind is bool else "text in quotes"
        raise InputError(f"{name} must be {wanted}, not {value!r}")
    return value
