"""Labelled sentences, linked pairs and translations as HTML, for the report and for notebooks."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

# It escapes everything that is not marked as markup.
TEMPLATES = Environment(
    loader=PackageLoader("clausewise.report.page", "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)

# In pixels. Nothing can measure text here, so widths are generous guesses.
WORD_EM, LABEL_EM, GAP, LINE, LINK_HEIGHT = 14, 11, 10, 26, 44


class Label(NamedTuple):
    word: int
    text: str
    kind: str
    """`predicate`, `role`, or for a role that joint inference changed, `old` and `new`."""


class Layer(NamedTuple):
    """One predicate's labels, on a line of their own."""

    name: str
    labels: list[Label]


def _width(text: str, em: int) -> float:
    def share(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF":
            return 1.0
        return 0.74 if character.isupper() or character in "mw" else 0.58

    return em * sum(map(share, text))


class _Canvas:
    def __init__(self, layers: Iterable[Layer]) -> None:
        self.margin = max((_width(layer.name, LABEL_EM) for layer in layers), default=0) + GAP
        self.width = self.margin
        self.texts: list[tuple[float, float, str, str]] = []
        self.chips: list[tuple[float, float, float, Label]] = []
        self.lines: list[tuple[float, float, float, float, str]] = []

    def place(self, words: Sequence[str], layers: Sequence[Layer], y: float) -> list[float]:
        """Set the words far enough apart for their labels, and return their centres."""
        widths = [_width(word, WORD_EM) for word in words]
        for layer in layers:
            for label in layer.labels:
                widths[label.word] = max(widths[label.word], _width(label.text, LABEL_EM) + GAP)
        edges = list(accumulate((width + GAP for width in widths), initial=self.margin))
        centres = [edge + width / 2 for edge, width in zip(edges, widths, strict=False)]
        self.width = max(self.width, edges[-1])
        self.texts += [(x, y, word, "word") for x, word in zip(centres, words, strict=True)]
        return centres

    def label(self, layer: Layer, centres: list[float], y: float) -> None:
        places = [centres[label.word] for label in layer.labels]
        self.texts.append((0, y, layer.name, "name"))
        self.lines.append((min(places), y, max(places), y, "frame"))
        for x, label in zip(places, layer.labels, strict=True):
            self.chips.append((x, y, _width(label.text, LABEL_EM) + GAP, label))

    def render(self, height: float, description: str) -> Markup:
        template = TEMPLATES.get_template("sentence.html")
        return Markup(template.render(canvas=self, height=height, description=description))


def _layer(name: str, predicate: int, sense: str, roles: Iterable[tuple[int, str, str]]) -> Layer:
    labels = {predicate: Label(predicate, sense, "predicate")}
    for word, role, kind in roles:
        # A predicate can be its own argument, and a word can have two roles.
        earlier = labels.get(word)
        labels[word] = Label(word, f"{earlier.text} {role}" if earlier else role, kind)
    return Layer(name, list(labels.values()))


def with_style(drawing: str) -> str:
    """A drawing that stands alone, as in a notebook."""
    return f"<style>{TEMPLATES.get_template('drawing.css').render()}</style>{drawing}"


def draw_roles(
    words: Sequence[str], frames: Iterable[tuple[int, str, Sequence[tuple[int, str]]]]
) -> Markup:
    """A drawing of a sentence, with a line for each frame's predicate, sense and roles."""
    layers = [
        _layer("", predicate, sense, ((word, role, "role") for word, role in arguments))
        for predicate, sense, arguments in frames
    ]
    canvas = _Canvas(layers)
    centres = canvas.place(words, layers, LINE / 2)
    for line, layer in enumerate(layers, 1):
        canvas.label(layer, centres, LINE * (line + 0.5))
    return canvas.render(LINE * (len(layers) + 1), " ".join(words))


def draw_pair(example: Mapping[str, Any]) -> Markup:
    """A drawing of a linked pair, with the target's roles before and after joint inference."""
    source, target = example["source"], example["target"]
    before, after = dict(target["before"]), dict(target["after"])

    def target_layer(name: str, roles: dict[int, str], changed: str) -> Layer:
        marked = [
            (w, r, "role" if before.get(w) == after.get(w) else changed) for w, r in roles.items()
        ]
        return _layer(name, target["predicate"], "V", marked)

    given = _layer("source", source["predicate"], "V", ((w, r, "role") for w, r in source["roles"]))
    layers = [target_layer("before", before, "old"), target_layer("after", after, "new")]
    canvas, lower = _Canvas([given, *layers]), 2.5 * LINE + LINK_HEIGHT
    top = canvas.place(source["words"], [given], 1.5 * LINE)
    bottom = canvas.place(target["words"], layers, lower)
    canvas.label(given, top, LINE / 2)
    for line, layer in enumerate(layers, 1):
        canvas.label(layer, bottom, lower + line * LINE)
    labelled = {label.word for label in given.labels}
    for i, j in example["links"]:
        kind = "strong" if i in labelled else "link"
        canvas.lines.append((top[i], 2 * LINE, bottom[j], lower - LINE / 2, kind))
    return canvas.render(lower + 2.5 * LINE, " ".join([*source["words"], "/", *target["words"]]))


def draw_derivation(explanation: Mapping[str, Any]) -> Markup:
    """A drawing of what built a translation: its phrases, and its AEPs if they built it too."""
    template = TEMPLATES.get_template("derivation.html")
    clauses, phrases = explanation.get("clauses") or [], explanation.get("phrases") or []
    # AEPs that only gave hints are left out, since the decoder is free to overrule them.
    built = clauses if explanation.get("used_aeps", True) else []
    fallback = explanation.get("fallback")
    return Markup(template.render(clauses=built, phrases=phrases, fallback=fallback))


def draw_translation(explanation: Mapping[str, Any]) -> Markup:
    """A drawing of one record of `translate --explain`: source, translation and derivation."""
    heading = Markup("<p>{}</p><p><b>{}</b></p>")
    heading = heading.format(explanation["source"], explanation["translation"])
    return heading + draw_derivation(explanation)
