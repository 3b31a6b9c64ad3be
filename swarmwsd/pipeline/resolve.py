"""Turning a name, a recipe, a model folder or a scorer into a `Fitness`."""

import hashlib
import inspect
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from swarmwsd.errors import InputError, unknown
from swarmwsd.fitness import Fitness, Scorer, Term, mix
from swarmwsd.lexicon import Inventory, WordNet, load_wordnet
from swarmwsd.storage import read_manifest
from swarmwsd.text import Analyzer

FitnessSpec = str | Path | Fitness | Scorer | Mapping[Any, float]

BUILDERS = {
    "bundled": "swarmwsd.fitness.bundled:bundled",
    "knowledge": "swarmwsd.fitness.knowledge:knowledge",
    "bert": "swarmwsd.fitness.bert:bert",
    "doc2vec": "swarmwsd.fitness.doc2vec:doc2vec",
    "lesk": "swarmwsd.fitness.lesk:lesk",
    "first-sense": "swarmwsd.fitness.prior:first_sense",
}
"""Each is `builder(inventory, **options) -> Fitness`, imported when it is asked for."""
_RECIPE_KEYS = {
    "term": list,
    "scope": str,
    "temperature": float,
    "unary": float,
    "coherence": float,
}


def load_fitness(
    spec: FitnessSpec, inventory: Inventory | str | Path | None = None, /, **options: Any
) -> Fitness:
    """The fitness that `spec` stands for, over `inventory` (default: a model's own, or WordNet).

    `spec` is a name (which takes `options`), a TOML recipe, a model folder, a `Scorer`, a
    `Fitness`, or a mapping from any of these to weights.

    >>> load_fitness({"bundled": 1.0, "first-sense": 0.2}).scope
    'document'
    """
    if isinstance(inventory, str | Path):
        from swarmwsd.formats.inventories import read_inventory

        inventory = read_inventory(Path(inventory))
    if isinstance(spec, str) and spec in BUILDERS:
        return _named(spec, inventory or load_wordnet(), options)
    if options:
        raise InputError(f"only a named fitness takes options; {spec} got: {', '.join(options)}")
    if isinstance(spec, Mapping):
        return _mixed([(part, weight, {}) for part, weight in spec.items()], inventory)
    if isinstance(spec, str | Path):
        if Path(spec).suffix.lower() == ".toml":
            return _recipe(Path(spec), inventory)
        if not Path(spec).is_dir():
            raise unknown("fitness", str(spec), [*BUILDERS, "RECIPE.toml", "MODEL_FOLDER"])
        spec = _model(Path(spec))
    if isinstance(spec, Fitness):
        if inventory is not None and not _covers(spec.inventory, inventory):
            raise InputError(
                f"{spec.name} has its own inventory, which lacks senses of the given one"
            )
        return spec
    if not callable(getattr(spec, "score", None)):
        raise InputError(f"{spec!r} is not a fitness: a scorer needs a method score(choices)")
    return Fitness(type(spec).__name__, inventory or load_wordnet(), [Term(spec)])


def anchored(spec: Any) -> Any:
    """`spec` with its paths made absolute, for a worker whose current folder is another."""
    if isinstance(spec, Mapping):
        return {anchored(part): weight for part, weight in spec.items()}
    return Path(spec).absolute() if _is_path(spec) else spec


def default_analyzer(inventory: Inventory) -> Analyzer:
    """The bundled English analyser for WordNet, and a look-up for any other inventory."""
    if isinstance(inventory, WordNet):
        from swarmwsd.fitness.bundled import EnglishAnalyzer

        return EnglishAnalyzer(inventory)
    from swarmwsd.lexicon.lookup import LookupAnalyzer

    return LookupAnalyzer(inventory)


def _is_path(spec: Any) -> bool:
    return isinstance(spec, Path) or (isinstance(spec, str) and spec not in BUILDERS)


def _covers(own: Inventory, given: Inventory) -> bool:
    return own.identity == given.identity or all(
        any(own.keys[row] == sense.key for row in own.candidates(sense.lemma))
        for sense in map(given.sense, range(len(given.keys)))
    )


def _named(name: str, inventory: Inventory, options: Mapping[str, Any]) -> Fitness:
    module, _, attribute = BUILDERS[name].partition(":")
    builder = getattr(import_module(module), attribute)
    known = list(inspect.signature(builder).parameters)[1:]
    for option in options.keys() - known:
        raise unknown(f"option of {name}", option, known or ["(none)"])
    fitness: Fitness = builder(inventory, **options)
    return fitness


def _model(folder: Path) -> Fitness:
    package = "induction" if read_manifest(folder)["kind"] == "induced" else "training"
    fitness: Fitness = import_module(f"swarmwsd.{package}").load_fitness(folder)
    return fitness


def _mixed(parts: list[tuple[Any, float, dict[str, Any]]], inventory: Inventory | None) -> Fitness:
    """Parts that bring an inventory load first, so that names and scorers can share it."""
    loaded = {}
    brings = [isinstance(spec, Fitness) or _is_path(spec) for spec, _, _ in parts]
    for i in sorted(range(len(parts)), key=lambda i: not brings[i]):
        spec, weight, options = parts[i]
        if isinstance(weight, bool) or not isinstance(weight, int | float):
            raise InputError(f"the weight of {spec} must be a number, not {weight!r}")
        fitness = load_fitness(spec, inventory, **options)
        inventory = fitness.inventory
        loaded[i] = fitness, weight
    return mix([loaded[i] for i in range(len(parts))])


def _recipe(path: Path, inventory: Inventory | None) -> Fitness:
    try:
        text = path.read_text(encoding="utf-8-sig")
        recipe = tomllib.loads(text)
        for key, value in recipe.items():
            if key not in _RECIPE_KEYS:
                raise unknown("key", key, _RECIPE_KEYS)
            if not isinstance(float(value) if isinstance(value, int) else value, _RECIPE_KEYS[key]):
                raise InputError(f"{key} must be a {_RECIPE_KEYS[key].__name__}, not {value!r}")
        parts = [_recipe_term(term, path.parent) for term in recipe.pop("term", [])]
        scales = {key: recipe.pop(key) for key in ("unary", "coherence") if key in recipe}
        fitness = _mixed(parts, inventory).scaled(**scales)
        digest = hashlib.sha256(f"{text}{fitness.name}".encode()).hexdigest()[:8]
        return replace(fitness, name=f"{path.name}@{digest}", **recipe)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {error}") from error


def _recipe_term(term: Any, folder: Path) -> tuple[Any, float, dict[str, Any]]:
    if not isinstance(term, dict) or not isinstance(term.get("fitness"), str):
        raise InputError('each [[term]] needs fitness = "a name or a model folder"')
    name = term.pop("fitness")
    is_folder = name not in BUILDERS and (folder / name).is_dir()
    if not is_folder and name not in BUILDERS:
        raise unknown("fitness", name, [*BUILDERS, "MODEL_FOLDER"])
    return folder / name if is_folder else name, term.pop("weight", 1.0), term
