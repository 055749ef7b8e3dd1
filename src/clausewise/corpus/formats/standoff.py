"""Annotation without its words: Universal Propositions 2.0, and spans whose words are masked."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import cast

import numpy as np

from clausewise.corpus.formats.brackets.reading import MASKED_WORD
from clausewise.corpus.formats.conll.conllu import token_names
from clausewise.corpus.formats.conll.plus import is_stand_off
from clausewise.corpus.formats.faults import Faults
from clausewise.corpus.formats.suffixes import COMPRESSED
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.spans import on_span_heads
from clausewise.corpus.tokens import MAX_SENTENCE_WORDS
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import Block, StrPath, blocks_of, open_input

NEEDS_WORDS = "parsing and training need `clausewise roles convert --treebank FILE` first"
# CoNLL-U Plus gives the treebank's format, its release, its file and the sentence's id.
_SOURCE = re.compile(rb"# ?source_sent_id ?= *\S+ +\S+ +(\S+) +\S")
_OPENING_BYTES = 1 << 14  # enough for the first sentence's comments


def named_treebank(first: Block) -> Path:
    """The treebank that a stand-off file names, which must lie beside it."""
    for path in _candidates(first):
        if path.is_file():
            return path
    name = next((f" {path.name}" for path in _candidates(first)), "")
    advice = "join the two with `clausewise roles convert --treebank FILE`"
    advice = f"put that beside this file, or {advice}" if name else advice
    cause = f"is stand-off annotation, which needs its treebank{name}; {advice}"
    raise InputError(first.path, 1, cause)


def treebank_beside(path: Path) -> list[Path]:
    """The treebank that is read along with a file, if there is one."""
    first = stand_off_opening(path)
    return [found for found in _candidates(first) if found.is_file()] if first else []


def stand_off_opening(path: Path) -> Block | None:
    """The file's first lines, if they are those of stand-off annotation."""
    if path.is_file():
        with suppress(InputError), open_input(path) as stream:  # Its reader reports any fault.
            opening = BytesIO(stream.read(_OPENING_BYTES))
            return next(filter(is_stand_off, blocks_of(path, opening)), None)
    return None


def _candidates(first: Block) -> Iterator[Path]:
    # Nothing lies beside standard input, and no check of the outputs would know of it.
    if str(first.path) != "-" and (source := _SOURCE.search(first.data)):
        stated, folder = PurePosixPath(first.decode(source[1])), Path(first.path).absolute().parent
        # The two repositories may also have been cloned side by side.
        cloned = Path(*[part for part in stated.parts[-2:] if part not in ("..", "/")])
        for place in (folder / stated.name, folder / cloned, folder.parent / cloned):
            yield from (Path(f"{place}{suffix}") for suffix in ("", *COMPRESSED))


def joined_by_id(corpus: RoleCorpus, trees: Treebank, name: StrPath, faults: Faults) -> RoleCorpus:
    """The stand-off roles on the treebank's words. A sentence that has changed is left out."""
    own = corpus.trees
    ids = trees.comment("sent_id")
    counts = Counter(ids)
    places = {one: at for at, one in enumerate(ids) if one and counts[one] == 1}
    stated = [source.rpartition(" ")[2] for source in own.comment("source_sent_id")]
    if not all(stated):
        stated = [a or b for a, b in zip(stated, own.comment("sent_id"), strict=True)]
    found = np.array([places.get(one, -1) for one in stated], np.int64)
    is_missing = found < 0
    if is_missing.all():
        raise InputError(faults.path, None, f"none of its sentence ids is in {name}")
    found[is_missing] = 0
    is_changed = (trees.lengths[found] != own.lengths) | _have_other_texts(own, trees, found)
    if ranges := _multiword_ranges(own):
        others = _multiword_ranges(trees)
        is_changed |= [ranges.get(a) != others.get(b) for a, b in enumerate(found.tolist())]
    is_alike = ~is_missing & ~is_changed
    corpus = corpus if is_alike.all() else corpus.select(is_alike)
    corpus = _on_words(corpus, trees.select(found[is_alike]), faults)
    # Equally many words may still be other words, and then a predicate may fall on punctuation.
    astray = corpus.predicates[corpus.trees.upos.matches({"PUNCT"})[corpus.predicates]]
    is_changed[np.flatnonzero(is_alike)[corpus.trees.sentence_of[astray]]] = True
    lines = _lines(own, own.offsets[:-1])
    faults.leave_out(lines[is_missing], f"sentences whose id is not once in {name}")
    faults.leave_out(lines[is_changed & ~is_missing], f"sentences with other words in {name}")
    if is_changed[is_alike].all():
        raise InputError(faults.path, None, f"all its sentences have other words in {name}")
    return corpus.select(~is_changed[is_alike]) if len(astray) else corpus


def _on_words(corpus: RoleCorpus, trees: Treebank, faults: Faults) -> RoleCorpus:
    """The roles on the words that their numbers mean.

    The published files count an empty node as a word, which moves every later mark on by one. A
    file is read so if that puts more of its predicates on verbs than CoNLL-U's own numbers do.
    """
    own, room = corpus.trees, 2 * MAX_SENTENCE_WORDS
    before = np.array(
        [at * room + int(float(name)) for at, name in token_names(own) if "." in name], np.int64
    )
    nodes = before + np.arange(len(before)) - np.searchsorted(before, before // room * room)
    sentences = own.sentence_of[corpus.predicates]

    def counted(words: np.ndarray, sentences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The words without the nodes before them, and which are nodes themselves."""
        places = words - own.offsets[sentences] + sentences * room
        passed = np.searchsorted(nodes, places) - np.searchsorted(nodes, sentences * room)
        return words - passed, np.isin(places, nodes)

    is_verb = trees.upos.matches({"VERB", "AUX"})
    predicates, is_elided = counted(corpus.predicates, sentences)
    if (is_elided | is_verb.take(predicates, mode="clip")).sum() <= is_verb[
        corpus.predicates
    ].sum():
        nodes = nodes[:0]
        predicates, is_elided = counted(corpus.predicates, sentences)
    owners, spans = sentences[corpus.predicate_of], corpus.spans
    arguments, is_wordless = counted(corpus.arguments, owners)
    is_wordless |= arguments >= own.offsets[owners + 1]
    if spans is not None:
        spans = np.minimum(counted(spans, owners[:, None])[0], own.offsets[owners + 1, None])
        is_empty = spans[:, 0] == spans[:, 1]
        spans[is_empty] = arguments[is_empty, None] + np.array([0, 1])
    lines = _lines(own, corpus.predicates)
    faults.leave_out(lines[is_elided], "predicates on empty nodes")
    alone = is_wordless & ~is_elided[corpus.predicate_of]
    faults.leave_out(lines[corpus.predicate_of[alone]], "roles on empty nodes")
    corpus = replace(_over(corpus, trees), predicates=predicates, arguments=arguments, spans=spans)
    return corpus.select_arguments(~is_wordless).select_predicates(~is_elided)


def _lines(trees: Treebank, words: np.ndarray) -> np.ndarray:
    return cast(np.ndarray, trees.line_numbers).take(words, mode="clip")


def _have_other_texts(own: Treebank, trees: Treebank, found: np.ndarray) -> np.ndarray:
    """A stand-off file gives the first letters of each sentence, and then full stops."""

    def differ(stated: str, text: str) -> bool:
        if not text or text.startswith(opening := stated.rstrip(".")):
            return False
        return not "".join(text.split()).startswith("".join(opening.split()))

    texts = map(trees.comment("text").__getitem__, found.tolist())
    return np.fromiter(map(differ, own.comment("text"), texts), np.bool_)


def _multiword_ranges(trees: Treebank) -> dict[int, list[str]]:
    ranges = defaultdict(list)
    for sentence, name in token_names(trees):
        if "-" in name:
            ranges[sentence].append(name)
    return ranges


def is_masked(trees: Treebank) -> bool:
    """Whether some sentence has only the placeholder for its words."""
    masked = np.bincount(trees.sentence_of, trees.form.matches({MASKED_WORD}), len(trees))
    return bool(((masked == trees.lengths) & (masked > 0)).any())


def joined_in_order(
    corpus: RoleCorpus, trees: Treebank, name: StrPath, path: StrPath
) -> RoleCorpus:
    """Masked spans on the words of a treebank that has just their sentences, in their order."""
    own = corpus.trees
    if not is_masked(own):
        raise InputError(path, None, "has its own words, so it takes no treebank")
    if len(own) != len(trees):
        raise InputError(path, None, f"has {len(own):,} sentences, but {name} has {len(trees):,}")
    for sentence in np.flatnonzero(own.lengths != trees.lengths).tolist():
        cause = f"the sentence has {own.lengths[sentence]} words, but {trees.lengths[sentence]} in"
        raise InputError(path, own.first_line(own.sentence_of == sentence), f"{cause} {name}")
    return _over(on_span_heads(corpus, trees), trees)


def _over(corpus: RoleCorpus, trees: Treebank) -> RoleCorpus:
    """The corpus over these trees, with its own further columns and its own lines."""
    kept = {n: getattr(corpus.trees, n) for n in ("plus_names", "plus_cells", "line_numbers")}
    return replace(corpus, trees=replace(trees, **kept))
