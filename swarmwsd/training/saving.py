"""Model folders: JSON and safetensors, so that opening one runs no code."""

import hashlib
import shutil
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from swarmwsd.errors import InputError, SwarmWSDError, require
from swarmwsd.fitness import Fitness, Term
from swarmwsd.lexicon import CustomInventory
from swarmwsd.lexicon.lookup import LookupAnalyzer
from swarmwsd.storage import atomic_folder, read_manifest, write_manifest
from swarmwsd.training.calibration import Calibration
from swarmwsd.training.catalogue import model_class
from swarmwsd.training.classifier import Classifier
from swarmwsd.training.settings import changed, flatten

KIND, VERSION = "classifier", 1
_WEIGHTS, _INVENTORY = "weights.safetensors", "inventory.json"


class Model(NamedTuple):
    """A trained classifier, its name in the catalogue, and what finds its words in raw text."""

    name: str
    classifier: Classifier[Any]
    analyzer: LookupAnalyzer

    def fitness(self) -> Fitness:
        """The model as a fitness, named by what it learned."""
        inventory = self.classifier.inventory
        name = f"{self.name}@{_digest(inventory, self._arrays())[:8]}"
        return Fitness(name, inventory, [Term(self.classifier)], analyzer=self.analyzer)

    def save(self, folder: str | Path) -> None:
        """Write the model whole or not at all. A hub encoder is named, and a local one copied."""
        classifier, arrays = self.classifier, self._arrays()
        with atomic_folder(folder) as scratch:
            encoders = []
            for index, encoder in enumerate(classifier.encoders):
                entry = {"name": encoder.name, "revision": encoder.identity.rpartition("@")[2]}
                if Path(encoder.name).is_dir():
                    entry |= {"name": f"encoder-{index}", "folder": "own"}
                    (scratch / entry["name"]).mkdir()
                    for file in filter(Path.is_file, Path(encoder.name).iterdir()):
                        shutil.copyfile(file, scratch / entry["name"] / file.name)
                encoders.append(entry)
            (scratch / _WEIGHTS).write_bytes(_safetensors().save(arrays))
            (scratch / _INVENTORY).write_text(classifier.inventory.to_json(), encoding="utf-8")
            content = {
                "model": self.name,
                "settings": flatten(classifier.settings),
                "encoders": encoders,
                "digest": _digest(classifier.inventory, arrays),
                "temperature": classifier.calibration.temperature,
                "analyzer": self.analyzer.to_dict(),
                "memory": classifier.memory,
            }
            write_manifest(scratch, KIND, VERSION, content)

    def _arrays(self) -> dict[str, np.ndarray]:
        arrays = {**self.classifier.arrays, "offsets": self.classifier.calibration.offsets}
        return {name: np.require(array, requirements="C") for name, array in arrays.items()}


def load_model(folder: str | Path) -> Model:
    """Open a folder that `Model.save` wrote."""
    folder, manifest = Path(folder), read_manifest(folder, {KIND: VERSION})
    damage = (LookupError, TypeError, ValueError, RuntimeError, FileNotFoundError)
    try:
        return _read(folder, manifest)
    except SwarmWSDError:
        raise
    except (*damage, require("safetensors", "train").SafetensorError) as error:
        raise InputError(f"the model in {folder} is damaged: {error}") from error


def _read(folder: Path, manifest: dict[str, Any]) -> Model:
    kind = model_class(manifest["model"])
    inventory = CustomInventory.from_json((folder / _INVENTORY).read_bytes())
    analyzer = LookupAnalyzer.from_dict(inventory, manifest["analyzer"])
    classifier = kind(inventory, changed(kind.defaults, manifest["settings"]), analyzer.normalizer)
    classifier.memory = manifest["memory"]
    classifier.arrays = _safetensors().load_file(folder / _WEIGHTS)
    if _digest(inventory, classifier.arrays) != manifest["digest"]:
        raise ValueError("its weights or senses are not those that were saved")
    offsets = classifier.arrays.pop("offsets")
    classifier.calibration = Calibration(float(manifest["temperature"]), offsets)
    entries = manifest["encoders"]
    classifier.bases = [str(folder / e["name"]) if "folder" in e else e["name"] for e in entries]
    classifier.restore()
    for encoder, entry in zip(classifier.encoders, entries, strict=True):
        if not encoder.identity.endswith(entry["revision"]):
            warnings.warn(
                f"{encoder.name} has changed since {folder} was trained; answers may differ",
                stacklevel=3,
            )
    return Model(manifest["model"], classifier, analyzer)


def _digest(inventory: CustomInventory, arrays: dict[str, np.ndarray]) -> str:
    digest = hashlib.sha256(inventory.identity.encode())
    for name in sorted(arrays):
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()


def _safetensors() -> Any:
    return require("safetensors.numpy", "train")
