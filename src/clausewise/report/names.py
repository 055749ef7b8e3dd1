"""What the report calls languages and systems."""

_LANGUAGES = {"cs": "Czech", "de": "German", "en": "English", "es": "Spanish", "zh": "Chinese"}

ROLE_SYSTEMS = {
    "init": "trained on the small labelled sample alone",
    "self": "trained on INIT's own labels for the bitext",
    "joint": "trained on the bitext's labels after joint inference with the other language",
    "comb": "trained on JOINT's data and the sample together",
    "oracle": "JOINT, with a correspondence model learnt from the full-data labellers",
    "best": "the default of roles bootstrap; it sees no more labels than INIT",
    "best-encoder": "best, with a pretrained multilingual encoder",
    "full": "INIT's labeller, trained on the full labelled set",
}
TRANSLATION_SYSTEMS = {
    "phrase": "the phrase-based baseline",
    "restructured": "the baseline on German reordered by six clause rules",
    "aep": "one AEP for each clause, with re-ranked modifiers",
    "aep-first-best": "one AEP, and the first translation of each modifier",
    "aep-lattice": "n-best AEPs and modifier lattices under one language model",
    "best-no-clauses": "best without AEPs or restructuring",
    "best": "the default of translate",
}


def language_name(code: str) -> str:
    return _LANGUAGES.get(code, code)


def role_system_name(system: str) -> str:
    """The paper's systems are in capitals, as it has them."""
    return system if system.startswith("best") else system.upper()
