"""English verb forms. INFL is chosen as a tag, so that what is learnt holds for any stem."""

import re
from collections import Counter
from collections.abc import Iterable

from clausewise.corpus.sentence import Sentence

# Penn tags, with two more for the forms that only `be` has.
_BY_FORM = {"am": "VBP1", "'m": "VBP1", "were": "VBDP"}
_PENN_TAGS = frozenset({"VB", "VBP", "VBZ", "VBD", "VBN", "VBG"})
_SAME_FORM = {"VBP1": "VBP", "VBDP": "VBD", "VBD": "VBN", "VBN": "VBD"}


def inflection_of(sentence: Sentence, word: int) -> str:
    """A verb's Penn tag, from its XPOS or else from its features."""
    form, tag = sentence.forms[word].lower(), sentence.xpos[word]
    if form in _BY_FORM:
        return _BY_FORM[form]
    if tag in _PENN_TAGS:
        return tag
    features = sentence.feats[word]
    if form.endswith("ing") and form != sentence.lemmas[word]:
        return "VBG"
    if "VerbForm=Part" in features:
        return "VBN"
    if "VerbForm=Fin" not in features:
        return "VB"
    if "Tense=Past" in features:
        return "VBD"
    return "VBZ" if form.endswith("s") and form != sentence.lemmas[word] else "VBP"


def commonest_forms(occurrences: Iterable[tuple[str, str, str]]) -> dict[str, str]:
    """From (stem, tag, form) triples, the usual form of each "tag lemma"."""
    forms: dict[str, str] = {}
    for (stem, tag, form), _ in Counter(occurrences).most_common():
        forms.setdefault(f"{tag} {stem.partition(' ')[0]}", form)
    return forms


def inflect(stem: str, tag: str, forms: dict[str, str]) -> str:
    """Inflect the first word of a stem such as "take place"."""
    lemma, space, rest = stem.partition(" ")
    form = forms.get(f"{tag} {lemma}") or forms.get(f"{_SAME_FORM.get(tag)} {lemma}")
    return (form or _regular(lemma, tag)) + space + rest


def _regular(lemma: str, tag: str) -> str:
    if tag == "VBG":
        return re.sub("(?<=[^e])e$", "", lemma) + "ing"
    base = re.sub("(?<=[^aeiou])y$", "ie", lemma)
    if tag == "VBZ":
        return base + ("es" if re.search("([sxzo]|[cs]h)$", base) else "s")
    return base.removesuffix("e") + "ed" if tag in ("VBD", "VBDP", "VBN") else lemma
