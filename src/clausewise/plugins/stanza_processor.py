"""The Stanza processor `clausewise`. Importing this module registers it."""

from typing import Any, NamedTuple

from stanza.models.common import doc as stanza
from stanza.pipeline.processor import Processor, register_processor

from clausewise.corpus.documents.labelled import LabelledFrame
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.sentence import NO_SPACE, Sentence
from clausewise.corpus.treebank import NO_HEAD, Treebank
from clausewise.errors import ClausewiseError
from clausewise.plugins.guest import Guest


class Argument(NamedTuple):
    """Some words with a role. `text` is as it was written, with whole multiword tokens."""

    role: str
    words: list[stanza.Word]
    head: stanza.Word
    text: str
    confidence: float | None


class Frame(NamedTuple):
    """A predicate with its arguments."""

    predicate: stanza.Word
    sense: str
    arguments: list[Argument]

    def __str__(self) -> str:
        return " ".join([self.sense, *(f"[{one.role}: {one.text}]" for one in self.arguments)])


stanza.Sentence.add_property("frames", default=None)


@register_processor("clausewise")
class RoleProcessor(Processor):
    """Gives each sentence its frames. `clausewise_model` names the labeller's folder."""

    PROVIDES_DEFAULT = frozenset({"clausewise"})
    REQUIRES_DEFAULT: frozenset[str] = frozenset()

    def __init__(self, config: dict[str, Any], pipeline: Any, device: Any) -> None:
        super().__init__(config, pipeline, device)
        self._provides = set(self.PROVIDES_DEFAULT)  # Stanza takes it for a plain set
        if "model" not in config:
            raise ClausewiseError("name a labeller's folder: clausewise_model=FOLDER")
        parser, reparse = config.get("parser"), config.get("reparse")
        self._guest = Guest.load(config["model"], parser, reparse, config.get("check", True))

    def process(self, doc: stanza.Document) -> stanza.Document:
        return self.bulk_process([doc])[0]

    def bulk_process(self, docs: list[stanza.Document]) -> list[stanza.Document]:
        sentences = [sentence for doc in docs for sentence in doc.sentences]
        if not sentences:
            return docs
        trees = Treebank.from_sentences(map(_tree, sentences))
        has_trees = (trees.head != NO_HEAD).all() and self._guest.takes_trees(Scheme.universal())
        labelled = (self._guest.label_trees if has_trees else self._guest.label_words)(trees)
        for sentence, result in zip(sentences, labelled, strict=True):
            sentence._frames = [_frame(sentence, frame) for frame in result.frames]
        return docs


def _tree(sentence: stanza.Sentence) -> Sentence:
    words = sentence.words

    def column(name: str) -> list[str]:
        return [getattr(word, name) or "_" for word in words]

    return Sentence(
        forms=column("text"),
        lemmas=column("lemma"),
        upos=column("upos"),
        xpos=column("xpos"),
        feats=column("feats"),
        heads=[NO_HEAD if word.head is None else word.head - 1 for word in words],
        deprels=column("deprel"),
        misc=[
            NO_SPACE if word is word.parent.words[-1] and not word.parent.spaces_after else "_"
            for word in words
        ],
    )


def _frame(sentence: stanza.Sentence, frame: LabelledFrame) -> Frame:
    words, arguments = sentence.words, []
    for one in frame.arguments:
        own = words[one.start : one.end]
        *tokens, last = dict.fromkeys(word.parent for word in own)
        text = "".join(token.text + token.spaces_after for token in tokens) + last.text
        arguments.append(Argument(one.role, own, words[one.head], text, one.confidence))
    return Frame(words[frame.predicate], frame.sense, arguments)
