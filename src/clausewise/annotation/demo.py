"""The demo project, from the synthetic grammar."""

from contextlib import closing
from itertools import islice
from pathlib import Path

from clausewise.annotation.additions import Addition, Additions, add
from clausewise.annotation.contents import Files
from clausewise.annotation.store import Store
from clausewise.corpus.formats.io import read_roles
from clausewise.demo import words
from clausewise.demo.generate import pairs
from clausewise.demo.lexicon import load_lexicon
from clausewise.errors import InputError
from clausewise.files import write_lines
from clausewise.roles.labeller.pipeline import train_labeller

_DIGEST = "demo"
_SENTENCES = 600
_TAUGHT_SENTENCES = 12  # so few that there is something to correct
_ROLES = {
    "ARG0": "who acts, says or feels",
    "ARG1": "what is affected, given or said",
    "ARG2": "who receives, or what is used",
    "ARGM-ADV": "on what condition",
    "ARGM-CAU": "why",
    "ARGM-COM": "with whom",
    "ARGM-LOC": "where",
    "ARGM-MNR": "how",
    "ARGM-TMP": "when",
}


def write_demo_project(folder: Path, scratch: Path, seed: int) -> None:
    """English sentences to annotate, and a model that knows the grammar's roles for a few more."""
    with closing(Store(folder, seed)) as store:
        if _DIGEST in store.contents.digests:
            return
        if store.contents.texts:
            raise InputError(
                folder, None, "is a project of your own; name a new folder for the demo"
            )
        stream = islice(pairs(load_lexicon(), seed, "annotation"), _TAUGHT_SENTENCES + _SENTENCES)
        lines = (line for pair in stream for line in words.conllu(pair["en"], with_roles=True))
        write_lines(scratch / "demo.conllu", lines)
        corpus = read_roles(scratch / "demo.conllu")
        start = train_labeller(corpus.select(range(_TAUGHT_SENTENCES)), False, seed)
        text = Addition("the demo", corpus.select(range(_TAUGHT_SENTENCES, len(corpus))))
        with store.changing():
            roles = store.roles
            for name, description in _ROLES.items():
                roles = roles.described(name, description)
            store.set("roles", roles)
        given = Additions([text], start=start, digests=[_DIGEST])
        add(store, Files(folder, store.contents, seed), given)
