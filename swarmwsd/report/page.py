"""The builder of HTML pages: one file, no scripts, and every string escaped."""

import base64
import math
from collections.abc import Iterable, Mapping
from importlib.resources import files
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from swarmwsd.errors import require
from swarmwsd.report.figures import render
from swarmwsd.storage import atomic_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

Formats = str | Mapping[str, str]


class Page:
    """Blocks in reading order. Every method takes plain text and returns the page.

    Example:
        Page("Training").section("Results").table(frame, formats=".1f").write("report.html")
    """

    def __init__(self, title: str, subtitle: str = "") -> None:
        self._jinja = require("jinja2", "report")
        self.title, self.subtitle = title, subtitle
        self._blocks: list[dict[str, Any]] = []

    def section(self, title: str) -> Self:
        """Start a section, which is listed in the page's contents."""
        return self._add("section", text=title)

    def subsection(self, title: str) -> Self:
        return self._add("subsection", text=title)

    def text(self, text: str) -> Self:
        return self._add("text", text=text)

    def note(self, text: str) -> Self:
        """A highlighted paragraph, for a finding or a caveat that must not be missed."""
        return self._add("note", text=text)

    def code(self, text: str) -> Self:
        return self._add("code", text=text)

    def bullets(self, items: Iterable[str]) -> Self:
        return self._add("bullets", lines=list(items))

    def facts(self, facts: Mapping[str, Any]) -> Self:
        """Names beside values, such as the settings of a run."""
        return self._add("facts", rows=[(name, cell(value)) for name, value in facts.items()])

    def table(
        self, frame: "DataFrame", caption: str = "", *, formats: Formats = ".4g", fold: bool = False
    ) -> Self:
        """A table; see `cells` for the index and `formats`. With `fold`, it opens on a click."""
        header, rows, numeric = cells(frame, formats)
        return self._add(
            "table", header=header, rows=rows, numeric=numeric, caption=caption, fold=fold
        )

    def figure(self, figure: "Figure", caption: str = "") -> Self:
        """A matplotlib figure, embedded as SVG so that the browser's fonts draw any script."""
        data = base64.b64encode(render(figure, "svg")).decode("ascii")
        return self._add("figure", data=data, caption=caption)

    def html(self) -> str:
        source = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
        template = self._jinja.Template(source, autoescape=True, trim_blocks=True)
        return template.render(title=self.title, subtitle=self.subtitle, blocks=self._blocks)

    def write(self, path: str | Path) -> None:
        """Write the page atomically."""
        with atomic_file(path) as scratch:
            scratch.write_text(self.html(), encoding="utf-8")

    def _add(self, kind: str, **content: Any) -> Self:
        self._blocks.append({"kind": kind, "id": f"s{len(self._blocks)}", **content})
        return self


def cell(value: Any, spec: str = ".4g") -> str:
    """One value as text: integers with separators, other numbers by `spec`, a dash for none."""
    if value is None or (isinstance(value, Real) and math.isnan(value)):
        return "–"
    if isinstance(value, bool) or not isinstance(value, Real):
        return str(value)
    return f"{value:,}" if isinstance(value, Integral) else format(value, spec)


def cells(
    frame: "DataFrame", formats: Formats = ".4g"
) -> tuple[list[str], list[list[str]], list[bool]]:
    """A frame's header, its rows as text, and which columns are numeric.

    The index becomes the first columns if it is named or holds labels rather than row numbers.
    `formats` is one format specification for all floats, or one for each named column.
    """
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        frame = frame.rename_axis([name or "" for name in frame.index.names])
        frame = frame.reset_index(allow_duplicates=True)
    header = [
        " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)
        for name in frame.columns
    ]
    specs = [formats if isinstance(formats, str) else formats.get(name, ".4g") for name in header]
    rows = [
        [cell(value, spec) for value, spec in zip(row, specs, strict=True)]
        for row in frame.itertuples(index=False, name=None)
    ]
    return header, rows, [dtype.kind in "iuf" for dtype in frame.dtypes]
