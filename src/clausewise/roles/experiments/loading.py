"""A language pair's corpora and settings, from the description that the workflow passes."""

from clausewise.corpus.bitext import read_bitext
from clausewise.corpus.formats.io import read_roles
from clausewise.corpus.roles import RoleCorpus
from clausewise.roles.bootstrap.pairing import ParallelWords
from clausewise.roles.bootstrap.procedure import Bootstrapping
from clausewise.roles.experiments.evaluator import Evaluator
from clausewise.roles.experiments.paper import LanguagePair, Resources
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.predicates import is_partly_annotated
from clausewise.settings.methods import RoleExperiment, select
from clausewise.settings.run import LanguageFiles, PairFiles


def load_pair(files: PairFiles, settings: RoleExperiment) -> LanguagePair:
    parallel = ParallelWords.of(read_bitext(*files.bitext))
    source, target = (load_resources(side, settings) for side in (files.source, files.target))
    return LanguagePair(source, target, parallel, select(Bootstrapping, settings))


def load_resources(files: LanguageFiles, settings: RoleExperiment) -> Resources:
    train, partial = load_training(files)
    evaluator = Evaluator({part: read_roles(path) for part, path in files.evaluation.items()})
    return Resources(files.name, train, evaluator, partial, settings, settings.seed)


def load_training(files: LanguageFiles) -> tuple[RoleCorpus, bool]:
    """The training corpus, and whether only some of its predicates are labelled."""
    train = read_roles(files.train)
    return train, is_partly_annotated(Frames.of(train)) if files.partial is None else files.partial
