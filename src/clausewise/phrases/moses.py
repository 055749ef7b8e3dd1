"""A decoder's models in the text formats of Moses, with the config that decodes with them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from string import whitespace

import numpy as np

from clausewise.errors import InputError
from clausewise.files import StrPath, open_output, write_lines
from clausewise.phrases.decoder.decoder import Decoder
from clausewise.phrases.decoder.options import LANGUAGE_MODELS
from clausewise.phrases.lm.arpa_writer import write_arpa
from clausewise.phrases.lm.ngrams import FIRST_CHILD, WORD
from clausewise.phrases.table import phrase_table as layout
from clausewise.phrases.table.extraction import ORIENTATIONS
from clausewise.phrases.table.phrase_table import FIRST_ENTRY, SCORE_UNIT, PhraseTable

PHRASES, REORDERING, LANGUAGE_MODEL = "phrase-table.gz", "reordering-table.gz", "target.arpa.gz"
CONFIG = "moses.ini"
FILES = (PHRASES, REORDERING, LANGUAGE_MODEL, CONFIG)
_HEADING = "# Written by Clausewise."
# Moses's four scores, in its order. Any others that have a weight follow.
STANDARD_FEATURES = ("phrase_inverse", "lexical_inverse", "phrase_direct", "lexical_direct")
# Each reordering feature's column in an entry, in Moses's order, which has the left jump first.
REORDERING_COLUMNS = {
    f"{direction}_{kind}": layout.FIRST_ORIENTATION + start + ORIENTATIONS.index(kind)
    for direction, start in (("previous", 0), ("next", len(ORIENTATIONS)))
    for kind in ("monotone", "swap", "jump_left", "jump_right")
}
UNKNOWN_WORD_SCORE = -100  # in Moses
# Those of Moses's escape-special-chars.perl, and the spaces inside a word.
_NAMED = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "'": "&apos;", '"': "&quot;"}
_ESCAPES = str.maketrans({mark: f"&#{ord(mark)};" for mark in "|[]" + whitespace} | _NAMED)


def escaped(word: str) -> str:
    """The word as Moses reads it."""
    return word.translate(_ESCAPES)


def export_moses(decoder: Decoder, folder: StrPath) -> None:
    """Write the FILES. Moses gets no model of classes, and none of the rules that inputs bring."""
    place, table, model = Path(folder).resolve(), decoder.table, decoder.target.words
    _check_folder(place)
    place.mkdir(parents=True, exist_ok=True)
    features = [name for name in STANDARD_FEATURES if name in table.feature_names]
    features += [n for n in table.feature_names if n in decoder.weights and n not in features]
    write_lines(place / CONFIG, _config(decoder, features, place))
    with open_output(place / PHRASES) as phrases, open_output(place / REORDERING) as reordering:
        for lines in _sorted_lines(table, features):
            phrases.write("".join([pair + scores for pair, scores, _ in lines]).encode())
            reordering.write("".join([pair + scores for pair, _, scores in lines]).encode())
    write_arpa(place / LANGUAGE_MODEL, replace(model, vocabulary=[*map(escaped, model.vocabulary)]))


def _check_folder(folder: Path) -> None:
    """Refuse to replace the files of a system that Moses itself has trained."""
    config = folder / CONFIG
    if folder.is_file():
        raise InputError(folder, None, "is a file, but Moses's files need a folder")
    if not (config.is_file() and config.read_bytes().startswith(_HEADING.encode())):
        for path in filter(Path.exists, map(folder.joinpath, FILES)):
            raise InputError(path, None, "is not from an earlier export; choose another folder")


def _sorted_lines(
    table: PhraseTable, features: Sequence[str]
) -> Iterator[list[tuple[str, str, str]]]:
    """For each first word: its pairs, their scores with links, and their reordering scores.

    They come in the order of `LC_ALL=C sort`, which Moses's binarisers need.
    """
    sources, targets = (
        [*map(escaped, v)] for v in (table.source_vocabulary, table.target_vocabulary)
    )
    nodes, corpus = table.arrays.nodes, table.arrays.corpus.unpacked()
    columns = [layout.FIRST_FEATURE + table.feature_names.index(name) for name in features]
    probability = cache(lambda stored: f"{math.exp(stored * SCORE_UNIT):.6g}")
    for first in sorted(range(len(sources)), key=lambda number: sources[number] + " "):
        lines = []
        for start, phrases in _levels(nodes, sources, first):
            bounds = nodes[start : start + len(phrases) + 1, FIRST_ENTRY]
            entries = table.arrays.entries.unpacked(int(bounds[0]), int(bounds[-1])).tolist()
            owners = np.repeat(np.arange(len(phrases)), np.diff(bounds)).tolist()
            for owner, entry in zip(owners, entries, strict=True):
                example = corpus[entry[layout.EXAMPLE] :][: entry[layout.TARGET_LENGTH]].tolist()
                output = " ".join([targets[row[layout.TARGET_WORD]] for row in example])
                scores = " ".join([probability(entry[column]) for column in columns])
                links = _links(example, entry[layout.SOURCE_START], phrases[owner].count(" ") + 1)
                turns = [probability(entry[column]) for column in REORDERING_COLUMNS.values()]
                pair = f"{phrases[owner]} ||| {output} ||| "
                lines.append((pair, f"{scores} ||| {links}\n", " ".join(turns) + "\n"))
        yield sorted(lines)


def _levels(nodes: np.ndarray, words: list[str], first: int) -> Iterator[tuple[int, list[str]]]:
    """For each length, the first node and the phrases of all that start with one word."""
    start, phrases = first, [words[first]]
    while phrases:
        yield start, phrases
        bounds = nodes[start : start + len(phrases) + 1, FIRST_CHILD]
        parents = np.repeat(np.arange(len(phrases)), np.diff(bounds)).tolist()
        start, last_words = int(bounds[0]), nodes[bounds[0] : bounds[-1], WORD].tolist()
        phrases = [f"{phrases[p]} {words[w]}" for p, w in zip(parents, last_words, strict=True)]


def _links(example: list[list[int]], source_start: int, source_length: int) -> str:
    return " ".join(
        f"{position}-{place}"
        for place, row in enumerate(example)
        for bits in [row[layout.LINK_BITS] << (row[layout.FIRST_LINK] - source_start & 31)]
        for position in range(source_length)
        if bits >> position & 1
    )


def _config(decoder: Decoder, features: Sequence[str], folder: Path) -> list[str]:
    def weights(*names: str, scale: float = 1.0) -> str:
        return " ".join(f"{decoder.weights.get(name, 0.0) * scale:.6g}" for name in names)

    # Moses cannot read a path with a space or a # in it, and must then be run in the folder.
    place = Path() if set(whitespace + "#") & set(str(folder)) else folder
    factors = "input-factor=0 output-factor=0"
    return f"""\
{_HEADING}
[input-factors]
0

[mapping]
0 T 0

[distortion-limit]
{decoder.settings.distortion_limit}

[feature]
UnknownWordPenalty
WordPenalty
PhrasePenalty
# The scores are {", ".join(features)}.
PhraseDictionaryMemory name=TranslationModel0 num-features={len(features)} {factors} \
path={place / PHRASES}
LexicalReordering name=LexicalReordering0 num-features={len(REORDERING_COLUMNS)} {factors} \
type=hier-mslr-bidirectional-fe-allff path={place / REORDERING}
Distortion
KENLM name=LM0 factor=0 order={len(decoder.target.words.sizes)} path={place / LANGUAGE_MODEL}

[weight]
UnknownWordPenalty0= {weights("unknown", scale=1 / UNKNOWN_WORD_SCORE)}
WordPenalty0= {weights("words", scale=-1)}
PhrasePenalty0= {weights("phrases")}
TranslationModel0= {weights(*features)}
LexicalReordering0= {weights(*REORDERING_COLUMNS)}
Distortion0= {weights("distortion")}
LM0= {sum(decoder.weights.get(name, 0.0) for name in LANGUAGE_MODELS):.6g}""".split("\n")
