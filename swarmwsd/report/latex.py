"""Tables for papers."""

import re
from typing import TYPE_CHECKING

from swarmwsd.report.page import Formats, cells

if TYPE_CHECKING:
    from pandas import DataFrame

_COMMANDS = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a row's end, these two would be read as its options
    "*": "{*}",
    "–": "--",
}


def latex_table(frame: "DataFrame", formats: Formats = ".4g") -> str:
    """A booktabs `tabular` with the cells that a page shows for `frame`."""
    header, rows, numeric = cells(frame, formats)
    head, *body = (" & ".join(map(_escape, row)) + r" \\" for row in [header, *rows])
    columns = "".join("r" if number else "l" for number in numeric)
    lines = [r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
    return "\n".join([rf"\begin{{tabular}}{{{columns}}}", *lines, r"\end{tabular}", ""])


def _escape(text: str) -> str:
    return re.sub(r"[\\~^<>|\[*–&%$#_{}]", lambda m: _COMMANDS.get(m[0], "\\" + m[0]), text)
