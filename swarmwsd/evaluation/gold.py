"""Checking that gold keys and an inventory speak of the same senses."""

import warnings

from swarmwsd.errors import InputError
from swarmwsd.evaluation.scoring import Keys, key_set
from swarmwsd.lexicon import Inventory, WordNet

_SCHEMES = {
    "oewn-": "Open English WordNet ids",
    "ewn-": "Open English WordNet ids",
    "bn:": "BabelNet ids",
    "wn:": "synset offsets",
}


def check_gold(gold: Keys, inventory: Inventory, *, source: str = "the gold keys") -> int:
    """Count the instances with a key that `inventory` lacks, and warn of the likely cause.

    Raises `InputError` if no key is known at all.
    """
    known = set(inventory.keys)
    foreign = [(id, min(keys)) for id in gold if (keys := key_set(gold[id]) - known)]
    if not foreign:
        return 0
    id, key = foreign[0]
    message = (
        f"{source}: {len(foreign)} of {len(gold)} instances have a key that is not in "
        f"{inventory.identity}, such as {key} for {id}. {_cause(key, inventory)}"
    )
    if not any(key_set(keys) & known for keys in gold.values()):
        raise InputError(message)
    warnings.warn(message, stacklevel=2)
    return len(foreign)


def _cause(key: str, inventory: Inventory) -> str:
    if not isinstance(inventory, WordNet):
        return "The keys and the inventory must use the same sense labels."
    if "%" in key:
        return (
            "These may be from another WordNet version, such as 3.1 or Open English WordNet; "
            "map them to 3.0."
        )
    for prefix, scheme in _SCHEMES.items():
        if key.startswith(prefix):
            return f"These are {scheme}; map them to WordNet 3.0 sense keys."
    return "Sense keys look like bank%1:17:01::; for other labels, give their inventory."
