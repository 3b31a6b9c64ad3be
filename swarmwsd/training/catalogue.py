"""The models' names, and reading a request such as `bart:baseline,epochs=3`."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from swarmwsd.errors import InputError, unknown
from swarmwsd.training.settings import Settings, changed, flatten

if TYPE_CHECKING:
    from swarmwsd.training.classifier import Classifier

DEFAULT = "probe"
COMPARED = (DEFAULT, "svm", "logistic", "bayes", "commonest")
MODELS = {
    "probe": "probe:Probe",
    "sdm": "diffusion:Diffusion",
    "gcn": "diffusion:Convolution",
    "encoder": "encoder:Encoder",
    "glossbert": "glossbert:GlossBert",
    "bart": "bart:Bart",
    "xlnet": "xlnet:XLNet",
    "elmo": "elmo:Elmo",
    "cnn": "cnn:Cnn",
    "word2vec": "static:Word2Vec",
    "doc2vec": "static:Doc2Vec",
    "svm": "linear:Svm",
    "logistic": "linear:Logistic",
    "bayes": "linear:Bayes",
    "lesk": "simple:Lesk",
    "commonest": "simple:Commonest",
}
"""Each is a `Classifier` in `swarmwsd.training.models`, imported when it is asked for."""


class Recipe(NamedTuple):
    """A model and its settings. `label` is the request as the user wrote it."""

    label: str
    model: str
    settings: Settings


def model_class(name: str) -> "type[Classifier[Any]]":
    if name not in MODELS:
        raise unknown("model", name, MODELS)
    module, _, attribute = MODELS[name].partition(":")
    kind: type[Classifier[Any]] = getattr(
        import_module(f"swarmwsd.training.models.{module}"), attribute
    )
    return kind


def read_recipes(requests: list[str], shared: Mapping[str, Any]) -> list[Recipe]:
    """Read each `MODEL[:PRESET,SETTING=VALUE,...]`.

    A `shared` setting goes to every model that has it. It overrides the presets, and a request's
    own settings override it.
    """
    recipes = []
    for request in dict.fromkeys(requests):
        name, _, rest = request.partition(":")
        kind = model_class(name)
        presets = {"optimised": {}, **kind.presets}
        changes: dict[str, Any] = {}
        own = {key: value for key, value in shared.items() if key in flatten(kind.defaults)}
        for part in filter(None, rest.split(",")):
            key, is_setting, value = part.partition("=")
            if is_setting:
                own[key] = value
            elif part in presets:
                changes |= presets[part]
            else:
                raise unknown(f"preset of {name}", part, presets)
        recipes.append(Recipe(request, name, changed(kind.defaults, changes | own)))
    if not recipes:
        raise InputError("name at least one model")
    known = {key for recipe in recipes for key in flatten(recipe.settings)}
    for key in shared.keys() - known:
        raise unknown(f"setting of {' or '.join(requests)}", key, known)
    return recipes
