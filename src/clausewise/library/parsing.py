"""Parsing text, and training and scoring parsers."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from clausewise.corpus.column import Column
from clausewise.corpus.formats.conll.misc_roles import with_new_trees
from clausewise.corpus.formats.io import read_text, read_treebank
from clausewise.corpus.formats.standoff import NEEDS_WORDS, is_masked
from clausewise.corpus.ragged import evenly_spaced
from clausewise.corpus.repeats import seen_by_parser
from clausewise.corpus.roles import SPAN_LAYOUTS, Layout, RoleCorpus
from clausewise.corpus.scheme import NO_TREES, Mismatch, Scheme
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError, InputError
from clausewise.files import StrPath
from clausewise.library.corpora import Corpus, sources_of
from clausewise.library.documents import Lines, document_batches
from clausewise.library.texts import Batch, Text, batches_of, name_of
from clausewise.outputs import check_outputs
from clausewise.progress import note, track
from clausewise.runtime.threads import available_cores
from clausewise.settings.methods import ParserSettings, Teaching
from clausewise.store import Bundle, check_model_target

if TYPE_CHECKING:
    from clausewise.syntax.parser import Parser

OVERRULE = "--no-check uses it all the same"
_SAMPLE_LINES = 500
_SAMPLE_CHARACTERS = 2_000  # of a line, which may be a whole document


@dataclass(frozen=True, eq=False)
class ParserChoice:
    """A parser's folder or `spacy:NAME`, a language for Stanza, or a model's own; opened late."""

    folder: StrPath | None = None
    language: str | None = None
    stored: Bundle | None = None
    threads: int | None = None
    check: bool = True  # that the text is in the language and scheme of each model
    options: str = "--parser or --lang"

    @property
    def given(self) -> bool:
        return any(part is not None for part in (self.folder, self.language, self.stored))

    @cached_property
    def parser(self) -> "Parser":
        from clausewise.syntax.loading import open_parser

        return open_parser(self.folder, self.language, self.stored)

    @cached_property
    def fingerprint(self) -> str:
        """For the keys of caches: it changes when the parser's files or its version do."""
        from clausewise.cache import fingerprint_of

        return fingerprint_of(self.parser) if self.given else ""

    def to_bundle(self) -> Bundle | None:
        return self.parser.to_bundle() if self.given else None

    def require(self, name: StrPath, text: Batch) -> None:
        """Refuse text that there is no parser for."""
        _require_words(name, text)
        if not self.given:
            cause = "is raw text, which needs a parser, but no parser is at hand"
            raise InputError(name, None, f"{cause}; give {self.options}")
        can_tell = self.check and self.parser.scheme
        if can_tell and (mismatch := self.parser.language_mismatch(self.some_words(text))):
            raise mismatch.error(name, "the parser", OVERRULE)

    def require_scheme(self, scheme: Scheme, owner: str) -> None:
        """Refuse a parser whose relations are not `owner`'s, however little text there is."""
        if self.given and self.check and (mismatch := scheme.parser_mismatch(self.parser.scheme)):
            advice = "use a parser with those relations"
            raise mismatch.error(self.folder or "the stored parser", owner, advice)

    def some_words(self, text: Batch) -> Column:
        sample = sample_of(text)
        return self.parser.words(sample) if isinstance(sample, list) else sample.trees.form

    def parse(self, name: StrPath, text: Batch) -> RoleCorpus:
        """Trees for raw lines; or new trees for a corpus, with its words and roles."""
        self.require(name, text)
        threads = self.threads or available_cores()
        if isinstance(text, Lines):
            return RoleCorpus.unlabelled(Treebank.concatenate([*text.trees(self.parser, threads)]))
        if isinstance(text, list):
            return RoleCorpus.unlabelled(self.parser.parse(text, threads))
        return with_new_trees(text, self.parser.reparse(text.trees, threads))

    def suited(
        self, name: StrPath, batches: Iterable[Batch], scheme: Scheme, owner: str = "the model"
    ) -> Iterator[RoleCorpus]:
        """The text as trees in `owner`'s scheme. Trees in another one are parsed again."""
        reparse = False
        for batch in batches:
            if isinstance(batch, RoleCorpus) and not reparse:
                if not (mismatch := self._mismatch(scheme, batch)):
                    yield batch
                    continue
                _require_words(name, batch)
                if mismatch.of_language or not self.given:
                    raise self._error(name, mismatch, owner, f"give {self.options} to parse it")
                note(
                    f"Parsing {name}{' again' * (mismatch.cause != NO_TREES)}, as {mismatch.cause}."
                )
                reparse = True
            self.require_scheme(scheme, owner)
            parsed = self.parse(name, batch)
            if mismatch := self._mismatch(scheme, parsed):
                raise self._error(name, mismatch, owner, "that is the parser's doing: use another")
            yield parsed

    def _mismatch(self, scheme: Scheme, corpus: RoleCorpus) -> Mismatch | None:
        return (scheme if self.check else Scheme({}, {}, {})).mismatch(corpus.trees)

    @staticmethod
    def _error(name: StrPath, mismatch: Mismatch, owner: str, advice: str) -> InputError:
        return mismatch.error(name, owner, OVERRULE if mismatch.of_language else advice)


def _require_words(name: StrPath, text: Batch) -> None:
    if isinstance(text, RoleCorpus) and is_masked(text.trees):
        raise InputError(name, None, f"its words are masked, so {NEEDS_WORDS}")


def sample_of(text: Batch) -> Batch:
    """Evenly spaced sentences, enough to tell a language and a scheme by."""
    rows = evenly_spaced(len(text), _SAMPLE_LINES)
    if isinstance(text, list):
        return [text[row][:_SAMPLE_CHARACTERS] for row in rows]
    return text.select(rows)


def parse(
    text: Text,
    lang: str | None = None,
    model: StrPath | None = None,
    threads: int | None = None,
    check: bool = True,
    *,
    split_sentences: bool = False,
) -> Corpus:
    """One tree for each sentence, by Stanza's models for `lang`, or by `model`.

    That is a parser's folder, or `spacy:NAME`. A raw line is one sentence, unless
    `split_sentences`. Trees are parsed again, and keep their words and roles.
    """
    return Corpus.concatenate(parse_batches(text, lang, model, threads, check, split_sentences))


def parse_batches(
    text: Text,
    lang: str | None,
    model: StrPath | None,
    threads: int | None,
    check: bool = True,
    split_sentences: bool = False,
) -> Iterator[Corpus]:
    """The trees of `parse`, a few at a time, with the comments that CoNLL-U asks for."""
    from clausewise.syntax.corpora import with_comments

    choice, name = _named_parser(lang, model, threads, check), name_of(text)
    batches, done = document_batches(text, True) if split_sentences else batches_of(text), 0
    sources = sources_of(text)
    for batch in track(list(batches), "Parsing"):  # all is read before the long work starts
        if isinstance(batch, Lines):
            yield Corpus(choice.parse(name, batch), sources=sources)
        elif isinstance(batch, list):
            choice.require(name, batch)
            lines = iter(batch)
            for trees in choice.parser.stream(batch, threads or available_cores()):
                trees = with_comments(trees, done + 1, list(islice(lines, len(trees))))
                yield Corpus(RoleCorpus.unlabelled(trees), sources=sources)
                done += len(trees)
        else:
            parsed = choice.parse(name, batch)
            parsed = replace(parsed, trees=with_comments(parsed.trees, done + 1))
            if parsed.layout in SPAN_LAYOUTS:  # These have no place for the trees.
                parsed = replace(parsed, layout=Layout.MISC)
            yield Corpus(parsed, sources=sources)
            done += len(batch)


def train_parser(
    treebanks: Sequence[StrPath],
    output: StrPath,
    text: Sequence[StrPath] = (),
    leave_out: Sequence[StrPath] = (),
    settings: ParserSettings | None = None,
) -> None:
    """Train the fast parser and save it. It learns word vectors from the raw `text`."""
    from clausewise.syntax import corpora, loading
    from clausewise.syntax.fast import training

    check_outputs(sources_of(output), sources_of(*treebanks, *text, *leave_out))
    check_model_target(output, loading.MODEL_KIND)
    parts = [read_treebank(path, "gold") for path in treebanks]
    given = Treebank.concatenate(parts)
    trees = corpora.leave_out(given, map(read_text, leave_out))
    lines = [line for path in text for line in read_text(path)]
    note(
        f"Training on {len(trees):,} trees of {len(trees.head):,} words "
        f"({len(given) - len(trees):,} left out) and {len(lines):,} lines of text."
    )
    loading.save_parser(output, training.train_parser(trees, lines, settings))


def teach_parser(
    texts: Sequence[StrPath],
    lang: str | None = None,
    model: StrPath | None = None,
    lines: int = Teaching.teacher_lines,
    seed: int = ParserSettings.seed,
) -> Corpus:
    """A sample of the texts, parsed as a treebank for `train_parser`."""
    from clausewise.syntax.corpora import teacher_trees

    choice, text = _named_parser(lang, model), [line for path in texts for line in read_text(path)]
    choice.require(texts[0], text)
    trees = teacher_trees(choice.parser, text, lines, seed)
    return Corpus(RoleCorpus.unlabelled(trees), sources=sources_of(*texts))


def score_parser(
    gold: StrPath, lang: str | None = None, model: StrPath | None = None
) -> dict[str, float]:
    """A parser's scores on gold words, its tokeniser's on their text, and its speed."""
    from clausewise.evaluation.attachment import attachment_scores, segmentation_f1

    trees, parser = read_treebank(gold, "gold"), _named_parser(lang, model).parser
    if mismatch := Scheme.of(trees).parser_mismatch(parser.scheme):
        note(f"The parser has another scheme than {gold}, so LAS says little: {mismatch.cause}.")
    lines = trees.texts()
    parser.parse(lines[:1])  # compiling is not part of the speed
    start = time.process_time()
    parsed = parser.parse(lines)
    seconds = time.process_time() - start
    reparsed = parser.reparse(trees)
    if (share := trees.lengths[seen_by_parser(reparsed)].sum() / len(trees.head)) > 0.05:
        note(f"The parser was trained on {share:.0%} of this text, so the scores are too high.")
    return attachment_scores(trees, reparsed) | {
        "words F1": segmentation_f1(trees, parsed),
        "words per CPU second": len(parsed.head) / max(seconds, 1e-6),
    }


def _named_parser(
    lang: str | None, model: StrPath | None, threads: int | None = None, check: bool = True
) -> ParserChoice:
    if (lang is None) == (model is None):
        raise ClausewiseError("give either --lang CODE for Stanza, or --model FOLDER or spacy:NAME")
    return ParserChoice(model, lang, None, threads, check)
