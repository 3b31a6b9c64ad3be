"""Making sure that a folder's earlier runs mean the same as those about to join them."""

import json
from collections.abc import Mapping
from typing import Any

from swarmwsd import __version__
from swarmwsd.errors import InputError
from swarmwsd.study.grid import Study
from swarmwsd.study.landscapes import Landscape, TextLandscape
from swarmwsd.study.store import Store

Settings = dict[str, dict[str, Any]]


def settings_of(study: Study, landscapes: Mapping[str, Landscape]) -> Settings:
    """Everything that decides a result, by the part of the grid that it belongs to."""
    settings: Settings = {
        "swarmwsd": {"version": __version__},
        "budget": {key.removeprefix("max_"): value for key, value in vars(study.budget).items()},
    }
    for label, landscape in landscapes.items():
        if isinstance(landscape, TextLandscape):
            if (data := f"data {landscape.data_label}") not in settings:
                settings[data] = {"content": landscape.corpus.digest()}
            fitness = landscape.fitness
            settings[f"fitness {landscape.fitness_label}"] = {
                "model": fitness.name,
                "scope": fitness.scope,
                "inventory": fitness.inventory.identity,
                "code": landscape.model.code,
            }
        else:
            made = landscape.generated
            settings[f"generated {label}"] = {
                **made.parameters,
                **{"count": made.count, "first": made.first, "code": made.code},
            }
    for label, entrant in study.optimizers.items():
        own = {"name": entrant.family, "code": entrant.code}
        settings[f"optimizer {label}"] = {**entrant.optimizer.parameters(), **own}
    settings |= {f"seed {seed}": {} for seed in study.seeds}
    stated = {
        part: {key: value for key, value in values.items() if value is not None and value != ""}
        for part, values in settings.items()
    }
    return json.loads(json.dumps(stated, default=repr))


def claim(store: Store, settings: Settings, *, extend: bool) -> None:
    """Record the settings, or name what differs from the stored ones.

    With `extend`, parts of the grid may come and go, but none may change its meaning.
    """
    store.forget_unused()
    known = store.notes("settings")
    changes = [
        f"{part}: {key} was {known[part].get(key, 'not set')}, now {values.get(key, 'not set')}"
        for part, values in settings.items()
        if part in known
        for key in {**known[part], **values}
        if known[part].get(key) != values.get(key)
    ]
    if changes:
        raise InputError(
            f"the output folder holds runs with other settings ({_some(changes)}). "
            "Undo the change, or choose another folder"
        )
    before = store.notes("grid").get("parts", list(settings))
    moves = [f"{part} is new" for part in settings if part not in before]
    moves += [f"{part} is gone" for part in before if part not in settings]
    if moves and not extend:
        raise InputError(
            f"the output folder holds runs of another grid ({_some(moves)}). "
            "Pass --extend to keep the runs that still apply, or choose another folder"
        )
    store.add_notes("settings", settings)
    store.add_notes("grid", {"parts": list(settings)})


def _some(items: list[str]) -> str:
    return "; ".join(items[:6]) + (f"; and {len(items) - 6} more" if len(items) > 6 else "")
