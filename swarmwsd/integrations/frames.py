"""Annotations as a pandas frame."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from swarmwsd.errors import require
from swarmwsd.formats.writers import Details, columns, rows
from swarmwsd.text import Annotations

if TYPE_CHECKING:
    from pandas import DataFrame


def to_frame(
    results: Annotations | Iterable[Annotations], *, explain: bool = False, skipped: bool = False
) -> "DataFrame":
    """A row for each annotation of one text, or of the many that `pipe` yields.

    `document` is a text's id, or else its place among the results. `explain` adds a column for
    each part of the explanations, and `skipped` a row with a `reason` for each skipped word.
    """
    pandas = require("pandas", "tables")
    details = Details(explain, skipped)
    records, number = [], -1
    for part in [results] if isinstance(results, Annotations) else results:
        number += not part.start or number < 0  # later windows of a stream continue its text
        records += [[part.id or number, *row[1:]] for row in rows(part, details)]
    frame = pandas.DataFrame(records, columns=columns(details))
    if explain:
        frame = frame.join(pandas.DataFrame([leads or {} for leads in frame.pop("explanation")]))
    return frame
