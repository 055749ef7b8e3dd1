"""The spaCy component `clausewise`.

spaCy imports this module for every pipeline that anyone makes, so it imports the rest late.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from clausewise.errors import ClausewiseError
from clausewise.plugins.spacy_frames import frames_of, set_frames

if TYPE_CHECKING:
    from clausewise.corpus.documents.labelled import LabelledSentence
    from clausewise.plugins.guest import Guest


@Language.factory(
    "clausewise",
    default_config={"model": None, "parser": None, "reparse": None, "check": True},
    assigns=["doc._.frames", "span._.frames", "doc.spans"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    parser: str | None,
    reparse: bool | None,
    check: bool,
) -> "RoleComponent":
    return RoleComponent(nlp, model, parser, reparse, check)


class RoleComponent:
    """Gives each document its frames.

    The model is opened when it is first needed: `spacy.load` gives the folder that was named at
    first, which may be gone, and only then the pipeline's own copy.
    """

    def __init__(
        self,
        nlp: Language,
        model: str | None,
        parser: str | None = None,
        reparse: bool | None = None,
        check: bool = True,
    ) -> None:
        if model is None:
            raise ClausewiseError('name a labeller\'s folder: config={"model": FOLDER}')
        self._nlp, self._folder, self._parser = nlp, Path(model).absolute(), parser
        self._reparse, self._check = reparse, check
        for kind in (Doc, Span):
            kind.set_extension("frames", getter=frames_of, force=True)

    @cached_property
    def _guest(self) -> "Guest":
        from clausewise.plugins.guest import Guest

        return Guest.load(self._folder, self._parser, self._reparse, self._check)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        from clausewise.syntax.spacy_parser import scheme_of

        host = scheme_of(self._nlp.pipe_labels)
        for batch in minibatch(docs, batch_size):
            parsed, unparsed = [], []
            for doc in batch:
                if all(token.is_space for token in doc):
                    set_frames(doc, [])
                elif doc.has_annotation("DEP") and self._guest.takes_trees(
                    host, doc.has_annotation("POS") and doc.has_annotation("LEMMA")
                ):
                    parsed.append(doc)
                else:
                    unparsed.append(doc)
            if parsed:
                self._label_trees(parsed)
            self._label_texts(unparsed)
            yield from batch

    def _label_trees(self, docs: list[Doc]) -> None:
        from clausewise.syntax.spacy_parser import trees_of

        sentences = iter(self._guest.label_trees(trees_of(docs)))
        for doc in docs:
            places = [(token.idx, token.idx + len(token)) for token in doc if not token.is_space]
            found, done = [], 0
            while done < len(places):
                sentence = next(sentences)
                found.append((sentence, places[done : done + len(sentence.words)]))
                done += len(sentence.words)
            set_frames(doc, found)

    def _label_texts(self, docs: list[Doc]) -> None:
        """The host's sentences are kept where it has any, so that no frame crosses one."""
        for split in (False, True):
            chosen = [doc for doc in docs if doc.has_annotation("SENT_START") != split]
            parts = [
                (number, span)
                for number, doc in enumerate(chosen)
                for span in ([doc[:]] if split else doc.sents)
            ]
            texts = [span.text for _, span in parts]
            found: list[list[tuple[LabelledSentence, list[tuple[int, int]]]]] = [[] for _ in chosen]
            for sentence in self._guest.label_texts(texts, split) if texts else ():
                number, span = parts[(sentence.line or 1) - 1]
                shift = span.start_char
                places = [(start + shift, end + shift) for start, end in sentence.word_offsets]
                found[number].append((sentence, places))
            for doc, sentences in zip(chosen, found, strict=True):
                set_frames(doc, sentences)

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        self._guest.model.save(path)

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> "RoleComponent":
        from clausewise.plugins.guest import Guest

        self._guest = Guest.load(path, None, self._reparse, self._check)
        return self

    def to_bytes(self, exclude: Iterable[str] = ()) -> bytes:
        with TemporaryDirectory() as folder:
            self.to_disk(model := Path(folder, "model"))
            files = sorted(model.iterdir())
            return srsly.msgpack_dumps({path.name: path.read_bytes() for path in files})

    def from_bytes(self, data: bytes, exclude: Iterable[str] = ()) -> "RoleComponent":
        # The model's arrays are maps of these files, which outlive their names.
        with TemporaryDirectory() as folder:
            for name, content in srsly.msgpack_loads(data).items():
                Path(folder, Path(name).name).write_bytes(content)
            return self.from_disk(folder)

    def __getstate__(self) -> tuple[Any, ...]:
        """For processes that are spawned, not forked."""
        return self._nlp, self._reparse, self._check, self.to_bytes()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        nlp, reparse, check, data = state
        RoleComponent.__init__(self, nlp, "", None, reparse, check)
        self.from_bytes(data)
