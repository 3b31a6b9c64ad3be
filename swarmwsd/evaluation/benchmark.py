"""Running a disambiguator on a benchmark and measuring its answers."""

import time
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from swarmwsd.errors import InputError
from swarmwsd.evaluation.gold import check_gold
from swarmwsd.evaluation.raw import match_spans, plain_text
from swarmwsd.evaluation.scoring import Keys, Score, breakdown, credits, data_set, key_set, score
from swarmwsd.evaluation.statistics import bootstrap_interval, calibration_error
from swarmwsd.formats.keys import read_keys
from swarmwsd.formats.raganato import read_raganato
from swarmwsd.lexicon import Inventory
from swarmwsd.text import Annotations, Document, Target

POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}


class System(Protocol):
    """What `evaluate` needs of a `Disambiguator`."""

    inventory: Inventory

    @property
    def signature(self) -> str: ...

    def pipe(
        self, texts: Iterable[str | Document], *, n_jobs: int = 1, scheduler: str | None = None
    ) -> Iterator[Annotations]: ...


@dataclass(frozen=True)
class Evaluation:
    """One run on one benchmark. Scores are in percent, and `interval` is F1's 95% interval.

    `not_first_sense` covers the instances whose gold keys leave out the inventory's first sense,
    and `first_sense` is the baseline that always answers with it. `unanswered` counts instances by
    reason, and `unknown_gold` those with a gold key outside the inventory. `fitness` sums the
    values that the search reached. `seconds` leaves out reading and scoring.
    """

    score: Score
    interval: tuple[float, float]
    by_data_set: dict[str, Score]
    by_pos: dict[str, Score]
    not_first_sense: Score
    first_sense: Score
    calibration_error: float
    unanswered: dict[str, int]
    unknown_gold: int
    fitness: float
    evaluations: int
    seconds: float
    signature: str
    answers: dict[str, str] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Everything but the answers, for JSON, with the overall score's fields at the top."""
        fields = asdict(self)
        del fields["answers"]
        return {**fields.pop("score"), **fields}


def evaluate(
    system: System,
    data: str | Path,
    gold: Keys | str | Path | None = None,
    *,
    raw: bool = False,
    n_jobs: int = 1,
    scheduler: str | None = None,
    progress: bool = False,
) -> Evaluation:
    """Disambiguate the Raganato XML file `data` and score the answers.

    `gold` defaults to `NAME.gold.key.txt` beside `NAME.data.xml`. With `raw`, the system sees only
    plain text, and an instance is answered by the annotation that has exactly its span.
    """
    from tqdm import tqdm

    documents = list(read_raganato(data))
    gold = find_gold(Path(data)) if gold is None else gold
    source = str(gold) if isinstance(gold, str | Path) else "the gold keys"
    gold = read_keys(gold) if isinstance(gold, str | Path) else gold
    targets = labelled_targets(documents, gold, str(data), source)
    unknown_gold = check_gold(gold, system.inventory, source=source)

    plain = [plain_text(document) for document in documents] if raw else []
    inputs: Sequence[str | Document] = [text for text, _ in plain] if raw else documents
    began = time.perf_counter()
    running = system.pipe(inputs, n_jobs=n_jobs, scheduler=scheduler)
    hidden = None if progress else True
    results = list(tqdm(running, total=len(inputs), unit="text", leave=False, disable=hidden))
    seconds = time.perf_counter() - began
    if raw:
        results = [match_spans(r, spans) for r, (_, spans) in zip(results, plain, strict=True)]

    found = {str(a.id): a for result in results for a in result}
    answers = {id: a.key for id, a in found.items()}
    reasons = {s.id: s.reason for result in results for s in result.skipped}
    credit = credits(gold, answers)
    first = _first_senses(targets, system.inventory)
    not_first = np.array([first.get(id) not in key_set(keys) for id, keys in gold.items()], bool)
    pos = [POS_NAMES.get(targets[id].pos, "") if id in targets else "" for id in gold]
    by_pos = breakdown(credit, pos)
    return Evaluation(
        score=Score.of(credit),
        interval=bootstrap_interval(credit),
        by_data_set=breakdown(credit, map(data_set, gold)),
        by_pos={name: by_pos[name] for name in POS_NAMES.values() if name in by_pos},
        not_first_sense=Score.of(credit[not_first]),
        first_sense=score(gold, first),
        calibration_error=calibration_error(
            [found[id].confidence for id in gold if id in found], credit[~np.isnan(credit)]
        ),
        unanswered=dict(
            Counter(reasons.get(id, "not in the data") for id in gold if id not in found)
        ),
        unknown_gold=unknown_gold,
        fitness=sum(result.fitness for result in results),
        evaluations=sum(result.evaluations for result in results),
        seconds=seconds,
        signature=f"{system.signature}|data:{Path(data).name}|input:{'raw' if raw else 'tokens'}",
        answers=answers,
    )


def find_gold(data: Path) -> Path:
    """The key file that the framework's naming puts beside a data file."""
    gold = data.with_name(data.stem.removesuffix(".data") + ".gold.key.txt")
    if not gold.exists():
        raise InputError(f"there is no {gold.name} beside {data}; name the gold keys with --gold")
    return gold


def labelled_targets(
    documents: list[Document], gold: Keys, data: str, source: str
) -> dict[str, Target]:
    """The instances by id, once it is clear that the gold keys belong to them."""
    targets: dict[str, Target] = {}
    for document in documents:
        for _, target in document.targets():
            if targets.setdefault(str(target.id), target) is not target:
                raise InputError(f"{data}: the instance id {target.id} is used twice")
    absent = [id for id in gold if id not in targets]
    unlabelled = [id for id in targets if id not in gold]
    if targets and len(unlabelled) == len(targets):
        raise InputError(f"{source} has no key for any instance of {data}, such as {unlabelled[0]}")
    if absent:
        message = f"{len(absent)} ids of {source}, such as {absent[0]}, are not in {data}"
        warnings.warn(f"{message}; they count as unanswered", stacklevel=3)
    if unlabelled:
        message = f"{len(unlabelled)} instances, such as {unlabelled[0]}, have no key in {source}"
        warnings.warn(f"{message}; they are not scored", stacklevel=3)
    return targets


def _first_senses(targets: dict[str, Target], inventory: Inventory) -> dict[str, str]:
    rows = {id: inventory.candidates(target.lemma, target.pos) for id, target in targets.items()}
    return {id: inventory.keys[found[0]] for id, found in rows.items() if found}
