"""The layouts that users can ask for, and what the name of an output says about them."""

from pathlib import Path
from typing import Literal, NamedTuple, get_args

from clausewise.errors import ClausewiseError, InputError
from clausewise.files import StrPath

Target = Literal["up", "conllu", "conll2009", "conll2012", "jsonl"]


class Suffix(NamedTuple):
    """What a file with some suffix may hold. Layouts go by their values in `Layout`."""

    targets: dict[str, str]  # the layout for each `--to` that suits it
    usual: str | None = None  # the layout when nothing is asked for
    keeps: tuple[str, ...] = ()  # unless the corpus has one of these


_ANY = {
    "up": "up-english",
    "conllu": "conllu-misc",
    "conll2009": "conll2009",
    "conll2012": "conll2012",
    "jsonl": "jsonl",
}


def _of(*targets: str) -> dict[str, str]:
    return {target: _ANY[target] for target in targets}


# Universal Propositions 1.0 and the treebanks with roles all call their files `.conllu`.
_CONLLU = ("conllu", "up-english", "up-flagged", "conllu-plus", "argtem", "functor", "finnish")
_CONLL = (*_CONLLU, "conll2009", "latvian", "conll2012", "propbank", "conll2005", "props")
_SUFFIXES = {
    suffix: meaning
    for suffixes, meaning in {
        ".conllu": Suffix(_of("conllu", "up"), "conllu-misc", _CONLLU),
        ".conllup": Suffix({"up": "conllu-plus"}, "conllu-plus"),
        ".conll2009 .conll09": Suffix(_of("conll2009"), "conll2009"),
        ".conll2012 .conll12": Suffix(_of("conll2012"), "conll2012"),
        ".gold_conll .gold_skel": Suffix(_of("conll2012"), "conll2012", ("propbank",)),
        ".props": Suffix({}, "props"),
        ".conll .tsv": Suffix(_of("up", "conllu", "conll2009", "conll2012"), "conllu-misc", _CONLL),
        ".jsonl .ndjson .json": Suffix(_of("jsonl"), "jsonl"),
    }.items()
    for suffix in suffixes.split()
}
COMPRESSED = (".gz", ".xz", ".bz2", ".zst")
_FOREIGN = {".csv", ".xml", ".xmi", ".html", ".xlsx", ".xls", ".ods", ".docx", ".pdf", ".zip"}


def chosen_layout(path: StrPath, to: Target | None) -> Suffix:
    """What to write to `path`, in `usual` and `keeps`. A name at odds with `to` is refused."""
    if to is not None and to not in get_args(Target):
        raise ClausewiseError(f"the layout is one of {', '.join(get_args(Target))}, not {to!r}")
    name = Path(path).name.lower()
    suffixes = [suffix for suffix in Path(name).suffixes if suffix not in COMPRESSED]
    last = suffixes[-1] if suffixes else ""
    if not (given := Path(path).suffix).islower() and given.lower() in {*COMPRESSED, ".parquet"}:
        raise InputError(path, None, f"write the suffix as {given.lower()}")
    if last in _FOREIGN or (last == ".parquet" and not name.endswith(last)):
        cause = f"Clausewise writes no corpus as {name[name.rindex(last) :]}"
        raise InputError(path, None, f"{cause}; see docs/formats.md for the suffixes")
    if last == ".parquet":
        meaning = Suffix({})
    else:
        last = next((suffix for suffix in reversed(suffixes) if suffix in _SUFFIXES), "")
        meaning = _SUFFIXES.get(last, Suffix(_ANY))
    if to is None:
        return meaning
    if to not in meaning.targets:
        better = ".conllu" if to == "up" else f".{to}"
        raise InputError(path, None, f"a {last} file cannot hold the layout {to}; name it {better}")
    return Suffix(meaning.targets, meaning.targets[to])
