"""The report's names for languages and systems, and its descriptions of the systems."""

from collections.abc import Container, Iterable

from clausewise.translation.recipes import SYSTEMS

_LANGUAGES = {"cs": "Czech", "de": "German", "en": "English", "es": "Spanish", "fi": "Finnish"}
_LANGUAGES |= {"lv": "Latvian", "tr": "Turkish", "zh": "Chinese"}

TIERS = ("train", "best", "best-encoder")
"""The labellers that users train."""
ROLE_SYSTEMS = {
    "train": "The labeller of roles train, which learns from the labels alone.",
    "init": "The 2013 paper's labeller, trained on the small labelled sample alone.",
    "self": "Self-training: the same labeller, trained on the bitext as INIT labels it.",
    "joint": "The paper's method: the same labeller, trained on the bitext after joint inference "
    "has reconciled INIT's labels with those of the other language.",
    "comb": "The same labeller, trained on JOINT's data and the sample together.",
    "oracle": "JOINT, given a correspondence between the two languages' roles that was learnt "
    "from labellers trained on all the labels. A small sample could not supply that.",
    "best": "The default method of roles bootstrap. It learns features from the bitext and the "
    "English labeller, and then trains on the same labels.",
    "best-encoder": "The method with a pretrained multilingual encoder.",
    "full": "The paper's labeller, trained on the full labelled set instead of a sample.",
}
INGREDIENTS = {
    "clause-order": "the learnt order of the source",
    "soft-order": "the order model's odds in the decoder's score",
    "morphology": "words split into stems and endings",
    "meaning-rules": "the rules that keep verbs, arguments and negation",
    "word-choice": "the model of which translation a word's context calls for",
    "class-model": "the language model of word classes",
    "table-features": "the extra phrase features",
}


def language_name(code: str) -> str:
    """A language's name. One with a variant, as `pt-br` has, keeps its code beside it."""
    base = code.partition("-")[0]
    return (
        f"{_LANGUAGES[base]} ({code})"
        if base != code and base in _LANGUAGES
        else _LANGUAGES.get(code, code)
    )


def role_system_name(system: str) -> str:
    """A role system's name as shown: the paper's systems are in capitals, as it has them."""
    return system if system.startswith(TIERS) else system.upper()


def described_role_systems(systems: Container[str]) -> dict[str, str]:
    return {role_system_name(s): text for s, text in ROLE_SYSTEMS.items() if s in systems}


def described_translators(systems: Iterable[str]) -> dict[str, str]:
    outside = "An outside system, whose translations were given to this run."
    return {name: SYSTEMS[name].description if name in SYSTEMS else outside for name in systems}
