"""Annotated text as HTML, for pages and notebooks. It has no scripts, and all text is escaped."""

from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from swarmwsd.text.annotation import Annotation, Annotations

ALTERNATIVES = 4
"""How many other senses a word's card lists."""

STYLE = """<style>
.wsd { position: relative; white-space: pre-wrap; overflow-wrap: anywhere; padding-bottom: 9em;
  font: 17px/1.35 system-ui, sans-serif }
.wsd:has(~ .wsd) { padding-bottom: 0 }
.wsd .word { display: inline-block; vertical-align: top; margin-bottom: .5em; padding: 0 .2em;
  text-align: center; border-radius: 4px; background: #2f81f722; cursor: help }
.wsd .unsure { background: #d99a0038 }
.wsd .word > small { display: block; font-size: .68em; opacity: .8; user-select: none }
.wsd .card { display: none; position: absolute; left: 0; right: 0; z-index: 1; margin-top: .2em;
  padding: .5em .8em; text-align: start; font-size: .82em; color: #1c2128; background: #fff;
  border: 1px solid #aab2bb; border-radius: 6px; box-shadow: 0 3px 10px #0003;
  pointer-events: none }
.wsd .word:hover, .wsd .word:focus { outline: 2px solid #2f81f7 }
.wsd .word:hover .card, .wsd:not(:has(.word:hover)) .word:focus .card { display: block }
.wsd .skipped { text-decoration: underline dotted #8889 }
</style>"""
OPEN, CLOSE = '<div class="wsd" dir="auto">', "</div>"


def fragment(annotations: "Annotations") -> str:
    """The text with its senses, styled, to put inside any page."""
    return STYLE + OPEN + marked_text(annotations) + CLOSE


def marked_text(annotations: "Annotations", *, explain: bool = False) -> str:
    """The text with a sense under each word, and the reason in each skipped word's tooltip."""
    marks = [(a.start, a.end, _word(a, explain)) for a in annotations]
    marks += [
        (
            s.start,
            s.end,
            f'<span class="skipped" title="{escape(s.reason)}">{escape(s.text)}</span>',
        )
        for s in annotations.skipped
    ]
    text, shift, done, parts = annotations.text, annotations.start, 0, list[str]()
    for start, end, mark in sorted(marks):
        parts += escape(text[done : start - shift]), mark
        done = max(done, end - shift)
    return "".join(parts) + escape(text[done:])


def _word(a: "Annotation", explain: bool) -> str:
    lines = [f"{a.key}  {a.confidence:.0%}", a.definition or ""]
    if explain:
        lines.append(", ".join(f"{name} {lead:+.2f}" for name, lead in a.explanation.items()))
    others = [f"{o.synset or o.key} {o.confidence:.0%}" for o in a.alternatives[:ALTERNATIVES]]
    lines.append("Other senses: " + ", ".join(others) if others else "It has no other sense.")
    card = escape("\n".join(filter(None, lines)))
    return (
        f'<span class="word{" unsure" * (a.confidence < 0.5)}" tabindex="0">{escape(a.text)}'
        f"<small>{escape(a.synset or a.key)} {a.confidence:.0%}</small>"
        f'<span class="card"><b>{escape(a.lemma)}</b>  {card}</span></span>'
    )
