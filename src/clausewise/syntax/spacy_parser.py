"""A spaCy pipeline (Honnibal et al. 2020) as a parser."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from importlib import metadata
from itertools import pairwise
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.documents.characters import clean_line, visible
from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.corpus.scheme import Mismatch, Scheme, stop_word_mismatch
from clausewise.corpus.sentence import NO_SPACE
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError, InputError
from clausewise.progress import note
from clausewise.runtime.extras import require_extra
from clausewise.store import Bundle
from clausewise.syntax.parser import Analysis, Parser
from clausewise.syntax.segments import Segments
from clausewise.syntax.spacy_pipelines import Pipeline, is_pipeline, not_installed

# A document is read as an array with a row for each token and these columns.
ATTRIBUTES = ["ORTH", "SPACY", "HEAD", "LEMMA", "POS", "TAG", "MORPH", "DEP"]
FORM, SPACE, HEAD, LEMMA, UPOS, XPOS, FEATS, RELATION = range(len(ATTRIBUTES))
_BATCH_LINES = 100  # a tenth faster than spaCy's larger default, and needs less memory


class SpacyParser(Parser):
    """spaCy as a parser. It has no multiword tokens."""

    thread_safe = False

    def __init__(self, pipeline: Pipeline) -> None:
        require_extra("spacy", "spacy", "Parsing with a spaCy pipeline")
        self.pipeline, labels = pipeline, pipeline.meta["labels"]
        self.scheme = scheme_of({name: labels.get(name, []) for name in pipeline.meta["pipeline"]})
        if self.scheme is None:
            raise ClausewiseError(f"the spaCy pipeline {pipeline} has no dependency parser")
        # spaCy finds sentences by parsing, so `segment` leaves their rows here for `analyse`.
        self._parsed: dict[tuple[str, ...], deque[np.ndarray]] = {}
        self._spaces: list[bool] = []  # after each word that `analyse` is given

    @cached_property
    def nlp(self) -> Any:
        return self.pipeline.load()

    def words(self, lines: Sequence[str]) -> Column:
        docs = (self.nlp.make_doc(visible(clean_line(line))) for line in lines)
        return Column.from_strings(token.text for doc in docs for token in doc)

    def language_mismatch(self, words: Column) -> Mismatch | None:
        return stop_word_mismatch(words, self.nlp.Defaults.stop_words, _all_stop_words)

    def segment(self, lines: Sequence[str]) -> Segments:
        rows, offsets = _rows_of(self.nlp.pipe(lines, batch_size=_BATCH_LINES))
        forms, starts = _column(rows[:, FORM], self.nlp.vocab), _sentence_starts(rows)
        self._parsed, strings = defaultdict(deque), forms.strings()
        for start, stop in pairwise([*starts.tolist(), len(rows)]):
            self._parsed[tuple(strings[start:stop])].append(rows[start:stop])
        is_joined = rows[:, SPACE] == 0
        is_joined[offsets[offsets > 0] - 1] = False
        misc = _spacing(is_joined)
        return Segments(
            Tokens(offsets, forms), misc, Tokens.from_sentences([[]] * len(lines)), starts
        )

    def _trees(self, segments: Segments) -> Treebank:
        # spaCy's networks read the spacing: without it, up to 3% of their arcs change.
        self._spaces = segments.misc.satisfies(lambda misc: NO_SPACE not in misc).tolist()
        return super()._trees(segments)

    def analyse(self, sentences: Tokens) -> Analysis:
        parsed, spaces = self._parsed, self._spaces or [True] * len(sentences.words)
        self._parsed, self._spaces = {}, []
        known = [left.popleft() if (left := parsed.get(tuple(one))) else None for one in sentences]
        unparsed = (
            self._sentence(sentences.words.strings(start, stop), spaces[start:stop])
            for (start, stop), rows in zip(pairwise(sentences.offsets.tolist()), known, strict=True)
            if rows is None
        )
        new = self.nlp.pipe(unparsed, batch_size=_BATCH_LINES)
        parts = [next(new).to_array(ATTRIBUTES) if rows is None else rows for rows in known]
        return _analysis_of(_stacked(parts), sentences.offsets, self.nlp.vocab)

    def _sentence(self, words: list[str], spaces: list[bool]) -> Any:
        from spacy.tokens import Doc

        starts = [True] + [False] * (len(words) - 1)
        return Doc(self.nlp.vocab, words, [*spaces[:-1], False], sent_starts=starts)

    @property
    def fingerprint(self) -> str:
        return f"spacy {metadata.version('spacy')} {self.pipeline.checksum}"

    def to_bundle(self) -> Bundle:
        pipeline = self.pipeline
        kind = "package" if pipeline.package else "folder"
        return Bundle(
            {"parser": "spacy", "kind": kind, "name": str(pipeline), "version": pipeline.version}
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "SpacyParser":
        """A model may come from a stranger, so what it names is never simply given to spaCy."""
        name, version = bundle.value("name", str), bundle.value("version", str)
        if bundle.value("kind", {"package", "folder"}) == "package":
            bundle.require(name.isidentifier(), "name", "is not the name of a package")
            pipeline = Pipeline.installed(name)
            missing = f"{not_installed(name)} (the model was made with {version})"
        else:
            pipeline = Pipeline(Path(name), trusted=False) if is_pipeline(Path(name)) else None
            missing = f"its spaCy pipeline is no longer in {name}; give its folder with --parser"
        if pipeline is None:
            raise InputError(bundle.folder, None, missing)
        if pipeline.version != version:
            note(
                f"warning: {bundle.folder} was made with version {version} of {name}, but this is "
                f"{pipeline.version}; its trees may differ, so consider training again"
            )
        return cls(pipeline)


def scheme_of(labels: dict[str, list[str]]) -> Scheme | None:
    """The relations of a pipeline whose components have these labels, if it has a parser."""
    # Only a parser has ROOT, whatever its component is called.
    names = [name for own in labels.values() if "ROOT" in own for name in own]
    relations = ("root" if name == "ROOT" else name.partition(":")[0] for name in names)
    return Scheme({}, dict.fromkeys(relations, 2), {}) if names else None


def trees_of(docs: Sequence[Any]) -> Treebank:
    """A tree for each sentence of parsed documents, without their tokens of white space."""
    (rows, _), vocab = _rows_of(docs), docs[0].vocab
    is_word = ~_column(rows[:, FORM], vocab).satisfies(str.isspace)
    is_joined = (rows[:, SPACE] == 0) & np.append(is_word[1:], False)
    words, parents = np.flatnonzero(is_word), np.arange(len(rows)) + rows[:, HEAD].astype(np.int64)
    heads = parents[words]
    while (is_blank := ~is_word[heads]).any():  # take the next word above, or else become a root
        above = parents[heads]
        heads = np.where(is_blank, np.where(above == heads, words, above), heads)
    rows = rows[words]
    rows[:, HEAD] = (np.searchsorted(words, heads) - np.arange(len(words))).astype(np.uint64)
    offsets = np.append(_sentence_starts(rows), len(rows))
    return Treebank(
        offsets=offsets,
        form=_column(rows[:, FORM], vocab),
        deps=Column.constant("_", len(rows)),
        misc=_spacing(is_joined[words]),
        other_lines=Tokens.from_sentences([[]] * (len(offsets) - 1)),
        **_analysis_of(rows, offsets, vocab)._asdict(),
    )


@cache
def _all_stop_words() -> dict[str, set[str]]:
    """The stop words of each of spaCy's languages. They take seconds to import."""
    import spacy.lang

    codes = [module.name for module in iter_modules(spacy.lang.__path__) if module.ispkg]
    return {code: spacy.util.get_lang_class(code).Defaults.stop_words for code in codes}


def _spacing(is_joined: np.ndarray) -> Column:
    return Column(is_joined.astype(np.int32), ["_", NO_SPACE])


def _analysis_of(rows: np.ndarray, offsets: np.ndarray, vocab: Any) -> Analysis:
    """Parsed sentences in CoNLL-U's terms. Any further roots hang from a sentence's first."""
    steps, sentence = rows[:, HEAD].astype(np.int64), row_of(offsets)
    parents, roots = np.arange(len(rows)) + steps, np.flatnonzero(steps == 0)
    main_roots = roots[np.searchsorted(roots, offsets[sentence[roots]])]
    parents[roots] = main_roots
    heads = (parents - offsets[sentence]).astype(np.int32)
    heads[main_roots] = -1
    relations = _column(rows[:, RELATION], vocab).map(lambda name: name.replace("ROOT", "dep"))
    labels = Column.concatenate([relations, Column.constant("root", 1)])
    labels.ids[main_roots] = labels.ids[-1]
    return Analysis(
        lemma=_column(rows[:, LEMMA], vocab),
        upos=_column(rows[:, UPOS], vocab).map(lambda tag: "X" if tag == "SPACE" else tag),
        xpos=_column(rows[:, XPOS], vocab),
        # CoNLL-U sorts features regardless of case.
        feats=_column(rows[:, FEATS], vocab).map(
            lambda features: "|".join(sorted(features.split("|"), key=str.lower))
        ),
        head=heads,
        deprel=Column(labels.ids[:-1], labels.vocabulary),
    )


def _rows_of(documents: Iterable[Any]) -> tuple[np.ndarray, np.ndarray]:
    parts = [document.to_array(ATTRIBUTES) for document in documents]
    return _stacked(parts), offsets_of([len(part) for part in parts])


def _stacked(parts: Sequence[np.ndarray]) -> np.ndarray:
    return np.concatenate([np.zeros((0, len(ATTRIBUTES)), np.uint64), *parts])


def _sentence_starts(rows: np.ndarray) -> np.ndarray:
    """The words that no arc from an earlier word reaches or passes."""
    words = np.arange(len(rows))
    parents = words + rows[:, HEAD].astype(np.int64)
    reach = words.copy()
    np.maximum.at(reach, np.minimum(words, parents), np.maximum(words, parents))
    return np.flatnonzero(np.append(-1, np.maximum.accumulate(reach))[:-1] < words)


def _column(keys: np.ndarray, vocab: Any) -> Column:
    distinct, ids = np.unique(keys, return_inverse=True)
    return Column.from_strings(vocab.strings[key] or "_" for key in distinct.tolist()).take(ids)
