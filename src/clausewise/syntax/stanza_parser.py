"""Stanza's pretrained pipeline (Qi et al. 2020), on a GPU where there is one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.sentence import NO_SPACE, MultiwordToken
from clausewise.corpus.tokens import Tokens
from clausewise.errors import ClausewiseError
from clausewise.runtime.extras import require_extra
from clausewise.store import Bundle
from clausewise.syntax.parser import Analysis, Parser
from clausewise.syntax.segments import Segments

# Stanza adds "mwt" to the tokeniser for the languages that have multiword tokens.
SEGMENTING = ["tokenize"]
ANALYSING = ["pos", "lemma", "depparse"]


class StanzaParser(Parser):
    """Stanza as a parser. It downloads its models on first use, into STANZA_RESOURCES_DIR."""

    thread_safe = False

    def __init__(self, language: str) -> None:
        self.language = language
        self._pipeline: Any = None

    def load(self) -> Any:
        """The `stanza.Pipeline`. It is slow to load, so that waits until it is needed."""
        self._pipeline = self._pipeline or self._new_pipeline()
        return self._pipeline

    def _new_pipeline(self) -> Any:
        require_extra("stanza", "stanza", "Parsing with pretrained models")
        import stanza

        try:
            return stanza.Pipeline(
                self.language,
                processors=SEGMENTING + ANALYSING,
                download_method=stanza.DownloadMethod.REUSE_RESOURCES,
                logging_level="ERROR",
            )
        except Exception as error:  # its own errors and its downloader's share no base class
            cause = " ".join(str(error).split())
            raise ClausewiseError(f"cannot load Stanza for {self.language!r}: {cause}") from error

    def segment(self, lines: Sequence[str]) -> Segments:
        filled = [line for line in lines if line]
        documents = iter(self.load().bulk_process(filled, processors=SEGMENTING))
        words: list[list[str]] = []
        range_lines: list[list[str]] = []
        misc: list[str] = []
        starts: list[int] = []
        for line in lines:
            words.append([])
            range_lines.append([])
            for sentence in next(documents).sentences if line else ():
                starts.append(len(misc))
                for token in sentence.tokens:
                    # From the line itself: Stanza's own text for a very long token is `<UNK>`.
                    form = line[token.start_char : token.end_char]
                    spacing = NO_SPACE if line[token.end_char : token.end_char + 1].strip() else "_"
                    parts = [word.text for word in token.words]
                    if len(parts) > 1:
                        first, last = len(words[-1]), len(words[-1]) + len(parts) - 1
                        range_lines[-1].append(MultiwordToken(first, last, form, spacing).line())
                    words[-1] += parts if len(parts) > 1 else [form]
                    misc += ["_"] * len(parts) if len(parts) > 1 else [spacing]
        return Segments(
            Tokens.from_sentences(words),
            Column.from_strings(misc),
            Tokens.from_sentences(range_lines),
            np.array(starts, np.int64),
        )

    def analyse(self, sentences: Tokens) -> Analysis:
        words = self._annotated_words(sentences) if len(sentences) else []

        def column(name: str) -> Column:
            return Column.from_strings(getattr(word, name) or "_" for word in words)

        heads = np.array([word.head - 1 for word in words], np.int32)
        names = ("lemma", "upos", "xpos", "feats", "deprel")
        return Analysis(head=heads, **{name: column(name) for name in names})

    def _annotated_words(self, sentences: Tokens) -> list[Any]:
        pipeline = self.load()
        from stanza import Document

        document = Document(
            [
                [{"id": (number,), "text": form} for number, form in enumerate(forms, 1)]
                for forms in sentences
            ]
        )
        return list(pipeline.process(document, processors=ANALYSING).iter_words())

    @property
    def fingerprint(self) -> str:
        """Stanza's release, and the sizes and times of its models, which are fetched if need be."""
        require_extra("stanza", "stanza", "Parsing with pretrained models")
        from stanza import __version__
        from stanza.resources.common import DEFAULT_MODEL_DIR

        folder = Path(DEFAULT_MODEL_DIR, self.language)
        if not (folder / "depparse").is_dir():
            folder = folder.with_name(self.load().lang)
        files = [(path.name, path.stat()) for path in sorted(folder.rglob("*.pt"))]
        states = [(name, status.st_size, status.st_mtime_ns) for name, status in files]
        return f"stanza {__version__} {self.language} {states}"

    def to_bundle(self) -> Bundle:
        return Bundle({"parser": "stanza", "language": self.language})
