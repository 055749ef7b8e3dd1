"""Training, using and scoring role labellers."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from clausewise.compiled import available_cores
from clausewise.corpus.bitext import Bitext, check_parallel
from clausewise.corpus.io import read_roles
from clausewise.corpus.links import Links, check_links, read_links
from clausewise.corpus.roles import RoleCorpus
from clausewise.errors import ClausewiseError, InputError
from clausewise.evaluation.role_scores import score_roles
from clausewise.files import StrPath
from clausewise.library.corpora import Corpus, Text, name_of, parsed, trees_of
from clausewise.roles import inputs, methods, suggestion
from clausewise.roles.bootstrap import Bootstrapping
from clausewise.roles.labeller import Given, Labeller
from clausewise.roles.summary import training_summary

if TYPE_CHECKING:
    import pandas as pd  # slow to import, so only where a frame is made

BATCH_WORDS = 70_000


@dataclass(frozen=True, eq=False)
class RoleModel:
    """A role labeller. One that was just trained also knows what training found out."""

    labeller: Labeller
    training: methods.Trained | None = None

    @classmethod
    def load(cls, folder: StrPath) -> "RoleModel":
        return cls(Labeller.load(folder))

    def save(self, folder: StrPath) -> None:
        self.labeller.save(folder)

    def mapping(self) -> "pd.DataFrame":
        """How often each source role (rows) met each target role (columns) in the bitext."""
        import pandas as pd

        if self.training is None or not self.training.mapping:
            raise ClausewiseError("only a model straight from `bootstrap` has a role mapping")
        return pd.DataFrame.from_dict(self.training.mapping, orient="index").fillna(0).astype(int)

    def __repr__(self) -> str:
        heading = f"<RoleModel: {len(self.labeller.roles.scorer.labels)} roles>"
        return "\n".join([heading, *(training_summary(self.training) if self.training else [])])


def train(corpus: StrPath | Corpus, partial: bool | None = None, seed: int = 0) -> RoleModel:
    """A labeller from the corpus alone. `partial`: only some of its predicates are labelled."""
    trained = methods.train(_labelled(corpus), partial, seed)
    return RoleModel(trained.labeller, trained)


def bootstrap(
    corpus: StrPath | Corpus,
    source: StrPath | Corpus | RoleModel,
    bitext: tuple[StrPath | Corpus, StrPath | Corpus],
    links: StrPath | Links | None = None,
    method: Literal["best", "best-encoder", "paper"] = "best",
    mapping: StrPath | None = None,
    partial: bool | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> RoleModel:
    """A labeller from a small corpus, a source language's corpus or model, and their bitext.

    The bitext is parsed, with the source language first. It is aligned if `links` is not given.
    """
    cores, labelled, teacher = threads or available_cores(), _labelled(corpus), _teacher(source)
    settings = Bootstrapping(
        mapping=inputs.read_stated_mapping(mapping, teacher, labelled), seed=seed
    )
    names = name_of(bitext[0], "the source side"), name_of(bitext[1], "the target side")
    first, second = map(trees_of, bitext)
    check_parallel(names[0], first, names[1], second)
    inputs.check_sides(labelled, first, second, names)
    if links is None:
        from clausewise.alignment.aligner import align

        links = align(first.tokens(), second.tokens(), "intersection", threads=cores)
    elif not isinstance(links, Links):
        links = read_links(links, first, second)
    check_links("the links", links, first, second)
    parallel = Bitext(first, second, links)
    trained = methods.bootstrap(labelled, teacher, parallel, method, settings, partial, cores)
    return RoleModel(trained.labeller, trained)


def label(
    model: StrPath | RoleModel, text: Text, given: Given = "nothing", threads: int | None = None
) -> Corpus:
    """Label the text, keeping its own `predicates`, its `arguments` too, or `nothing`."""
    labeller, cores = _labeller(model), threads or available_cores()
    corpus = _to_label(labeller, text, given, cores)
    batches = np.array_split(np.arange(len(corpus)), 1 + len(corpus.trees.head) // BATCH_WORDS)
    labellings = labeller.label_batches(map(corpus.select, batches), given, cores)
    corpora, confidences = zip(*labellings, strict=True)
    return Corpus(RoleCorpus.concatenate(corpora), np.concatenate(confidences))


def suggest(model: StrPath | RoleModel, pool: Text, count: int, given: Given = "nothing") -> Corpus:
    """The sentences most worth annotating next, labelled for correction."""
    labeller = _labeller(model)
    corpus = _to_label(labeller, pool, given, available_cores())
    return Corpus(suggestion.suggest(labeller, corpus, count, given))


def score(gold: StrPath | Corpus, system: StrPath | Corpus) -> "pd.DataFrame":
    """Precision, recall and F1 in percent. The paper's `accuracy` is in the `arguments` row."""
    import pandas as pd

    labelled = system.columns if isinstance(system, Corpus) else read_roles(system)
    report = score_roles(_labelled(gold), labelled, name_of(system, "the system's corpus"))
    rows = {name: [one.precision, one.recall, one.f1] for name, one in report.parts().items()}
    frame = pd.DataFrame.from_dict(rows, orient="index", columns=["precision", "recall", "f1"])
    frame.loc["arguments", "accuracy"] = report.accuracy
    return frame


def _labelled(corpus: StrPath | Corpus) -> RoleCorpus:
    if not isinstance(corpus, Corpus):
        return inputs.read_labelled(corpus)
    if not len(corpus.columns.arguments):
        raise ClausewiseError("the corpus has no labelled arguments")
    return corpus.columns


def _teacher(source: StrPath | Corpus | RoleModel) -> RoleCorpus | Labeller:
    if isinstance(source, RoleModel):
        return source.labeller
    return _labelled(source) if isinstance(source, Corpus) else inputs.read_source(source)


def _labeller(model: StrPath | RoleModel) -> Labeller:
    return model.labeller if isinstance(model, RoleModel) else Labeller.load(model)


def _to_label(labeller: Labeller, text: Text, given: Given, threads: int) -> RoleCorpus:
    if given not in ("arguments", "predicates", "nothing"):
        raise ValueError(f"`given` is 'arguments', 'predicates' or 'nothing', not {given!r}")
    corpus = parsed(text, labeller.parser, threads)
    if given != "nothing" and len(corpus) and not len(getattr(corpus, given)):
        raise InputError(name_of(text, "the input"), None, f"marks no {given}")
    return corpus
