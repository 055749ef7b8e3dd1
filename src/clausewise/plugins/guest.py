"""What the two plugins share: a labeller inside another tool's pipeline, which is its host."""

from dataclasses import dataclass, replace

from clausewise.corpus.documents.labelled import LabelledSentence
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError
from clausewise.files import StrPath
from clausewise.library.corpora import Corpus
from clausewise.library.parsing import ParserChoice
from clausewise.library.roles.model import RoleModel

_SET_PARSER = "set its `parser` option to a parser that suits it"


@dataclass(frozen=True)
class Guest:
    """A labeller that works on the calling thread, since its host arranges any parallel work."""

    model: RoleModel
    reparse: bool | None  # whether to use the model's own parser; by default, if need be
    check: bool

    @classmethod
    def load(
        cls, folder: StrPath, parser: StrPath | None, reparse: bool | None, check: bool
    ) -> "Guest":
        labeller = RoleModel.load(folder).labeller
        if parser is not None:
            labeller = replace(labeller, parser=ParserChoice(parser).to_bundle())
        return cls(RoleModel(labeller), reparse, check)

    def takes_trees(self, host: Scheme | None, are_whole: bool = True) -> bool:
        """Whether to label the trees of the host's parser. Whole trees have tags and lemmas.

        Its relations decide, and not the text at hand, so that batches change no result.
        """
        labeller = self.model.labeller
        mismatch = labeller.scheme.parser_mismatch(host)
        if self.reparse is None and labeller.parser is not None:
            return bool(host and labeller.scheme.relations and are_whole and not mismatch)
        if mismatch and self.check and not self.reparse:
            advice = _SET_PARSER if labeller.parser is None else "leave `reparse` unset"
            raise mismatch.error("the pipeline's parser", "the model", advice)
        return not self.reparse

    def label_trees(self, trees: Treebank) -> list[LabelledSentence]:
        """Label the host's trees."""
        labeller = self.model.labeller
        if self.check and labeller.parser is None and (mismatch := labeller.scheme.mismatch(trees)):
            advice = "turn its `check` option off" if mismatch.of_language else _SET_PARSER
            raise mismatch.error("the pipeline's output", "the model", advice)
        return self.model.label(Corpus(RoleCorpus.unlabelled(trees)), threads=1, check=self.check)

    def label_words(self, trees: Treebank) -> list[LabelledSentence]:
        """Label the host's words, on the trees of the model's own parser."""
        self._require_parser()
        choice = self.model.parser_choice(None, None, 1, self.check)
        return self.label_trees(choice.parse("the input", RoleCorpus.unlabelled(trees)).trees)

    def label_texts(self, texts: list[str], split_sentences: bool) -> list[LabelledSentence]:
        """Label the host's text, on the words and trees of the model's own parser."""
        self._require_parser()
        return self.model.label(texts, split_sentences=split_sentences, threads=1, check=self.check)

    def _require_parser(self) -> None:
        if self.model.labeller.parser is None:
            raise ClausewiseError(
                "the model has no parser, so it needs the pipeline's trees; "
                "run a dependency parser before it, or set its `parser` option"
            )
