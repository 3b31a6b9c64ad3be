"""A model folder of induced senses: an inventory to edit, and the vectors behind it.

`inventory.csv` ties each sense to clusters by their ids, so that senses can be renamed, merged,
dropped and added without inducing them again.
"""

import hashlib
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from swarmwsd.errors import InputError
from swarmwsd.fitness import Fitness, SameWord, Term
from swarmwsd.fitness.prior import Prior
from swarmwsd.formats.inventories import read_inventory
from swarmwsd.formats.problems import Problems
from swarmwsd.formats.spreadsheet import write_csv
from swarmwsd.formats.tables import read_table
from swarmwsd.induction.contexts import Context, Embedder
from swarmwsd.induction.contextual import EncoderContexts
from swarmwsd.induction.results import Induction
from swarmwsd.induction.scorer import KnownContexts, NearestPrototype, scale_of
from swarmwsd.induction.word2vec import WordVectors
from swarmwsd.lexicon import CustomInventory, Entry
from swarmwsd.lexicon.custom import fold
from swarmwsd.lexicon.inflection import rate_spans
from swarmwsd.lexicon.lookup import LookupAnalyzer
from swarmwsd.storage import (
    MANIFEST,
    atomic_folder,
    check_model_folder,
    read_manifest,
    write_manifest,
)
from swarmwsd.text.normalize import Normalizer

KIND, VERSION = "induced", 1
INVENTORY, PROTOTYPES = "inventory.csv", "prototypes.npz"
_COLUMNS = ("word", "sense", "gloss", "frequency", "clusters", "examples", "forms")
_SAME_WORD = 0.5
"""In log odds: enough for a word's other uses to settle a close call, and no more."""
_USUAL_MARGIN = 0.1


def check_output(folder: str | Path) -> None:
    """Refuse a folder that is no model, or whose inventory was edited. Call before long work."""
    check_model_folder(folder)
    path = Path(folder) / INVENTORY
    if path.exists() and read_manifest(folder).get("inventory") != _digest(path):
        raise InputError(f"{path} has been edited; move it away, or choose another output folder")


def save(result: Induction, folder: str | Path) -> None:
    """Write a folder that `swarmwsd tag --fitness` takes."""
    check_output(folder)
    rows, clusters, arrays = [], dict[str, Any](), dict[str, Any]()
    for word in result.words.values():
        for sense in word.senses:
            id = f"c{len(clusters) + 1}"
            clusters[id], arrays[id] = word.word, sense.prototypes
            examples = " | ".join(text.replace("|", " ") for text in sense.examples)
            gloss, forms = ", ".join(sense.key_words), " | ".join(word.forms)
            rows.append([word.word, sense.name, gloss, sense.size, id, examples, forms])
    with atomic_folder(folder) as scratch:
        with (scratch / INVENTORY).open("w", encoding="utf-8-sig", newline="") as file:
            write_csv(file, _COLUMNS, rows)
        np.savez(scratch / PROTOTYPES, **arrays)
        content = {
            "embedder": result.embedder.save(scratch),
            "inventory": _digest(scratch / INVENTORY),
            "clusters": clusters,
            "margins": {fold(w.word): w.margin for w in result.words.values() if w.margin},
            "normalizer": result.normalizer.to_dict(),
        }
        write_manifest(scratch, KIND, VERSION, content)


def load_fitness(folder: str | Path) -> Fitness:
    """The fitness of a folder that `save` wrote, over its inventory as it now stands."""
    folder = Path(folder)
    manifest = read_manifest(folder, {KIND: VERSION})
    inventory = read_inventory(folder / INVENTORY)
    try:
        normalizer = Normalizer.from_dict(manifest["normalizer"])
        with (folder / PROTOTYPES).open("rb") as file, np.load(file) as arrays:
            clusters = {id: (fold(word), arrays[id]) for id, word in manifest["clusters"].items()}
        margins = [manifest["margins"].get(fold(e.lemma), _USUAL_MARGIN) for e in inventory.entries]
        scales = np.array([scale_of(margin) for margin in margins])
        embedder = _embedder(folder, manifest["embedder"], normalizer)
    except InputError:
        raise
    except (KeyError, TypeError, AttributeError, ValueError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"{folder} is damaged: {error!r}") from error
    prototypes = _prototypes(folder / INVENTORY, inventory, clusters, embedder, normalizer)
    files = "".join(_digest(folder / name) for name in (MANIFEST, INVENTORY, PROTOTYPES))
    return Fitness(
        f"induced@{hashlib.sha256(files.encode()).hexdigest()[:12]}",
        inventory,
        [
            Term(NearestPrototype(embedder, prototypes, scales)),
            Term(Prior(count=1e-6), role="prior"),
        ],
        [(SameWord(), _SAME_WORD)],
        scope="document",
        analyzer=KnownContexts(LookupAnalyzer(inventory, normalizer=normalizer), embedder),
    )


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:20]


def _embedder(folder: Path, stored: Mapping[str, Any], normalizer: Normalizer) -> Embedder:
    if stored["method"] == "word2vec":
        return WordVectors.load(folder, stored, normalizer)
    embedder = EncoderContexts(stored["base"])
    if embedder.encoder.identity != stored["identity"]:
        raise InputError(
            f"{stored['base']} has changed since the senses in {folder} were induced with it; "
            "induce them again"
        )
    return embedder


def _prototypes(
    path: Path,
    inventory: CustomInventory,
    clusters: Mapping[str, tuple[str, np.ndarray]],
    embedder: Embedder,
    normalizer: Normalizer,
) -> list[np.ndarray]:
    """For each sense, the vectors of the clusters that its row names, or else of its examples."""
    table = read_table(path, ["word", "sense", "clusters"])
    problems, ids, owners = Problems(table.name), dict[Any, list[str]](), dict[str, Any]()
    rows = {}
    columns = map(table.labels, ("word", "sense", "clusters"))
    for (row, _), word, sense, cell in zip(table.rows, *columns, strict=True):
        key = fold(word), sense
        rows[key] = row
        for id in re.findall(r"[^\s|,;]+", cell.lower()):
            if id not in clusters or clusters[id][0] != fold(word):
                problems.add(row, "the word has no such cluster", id)
            elif owners.setdefault(id, key) != key:
                problems.add(row, "another sense has this cluster", id)
            else:
                ids.setdefault(key, []).append(id)
    problems.check()
    prototypes = []
    for entry in inventory.entries:
        key = fold(entry.lemma), entry.key
        if key in ids:
            prototypes.append(np.vstack([clusters[id][1] for id in ids[key]]))
        elif contexts := _example_contexts(entry, embedder, normalizer):
            prototypes.append(embedder.embed(contexts))
        else:
            cause = "a sense needs clusters, or examples with the word among known words"
            problems.add(rows[key], cause, entry.key)
    problems.check()
    return prototypes


def _example_contexts(entry: Entry, embedder: Embedder, normalizer: Normalizer) -> list[Context]:
    contexts = [
        Context.of(text, start, end, entry.lemma, embedder.reach)
        for text in entry.examples
        for _, start, end in rate_spans(text, entry.lemma, normalizer)[:1]
    ]
    return [context for context in contexts if embedder.knows(context)]
