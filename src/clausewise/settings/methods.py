"""The methods' settings, with their only defaults.

A field's docstring is its text on the settings page. A section of the config inherits from the
smaller records that single steps take.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, Literal, TypeVar, dataclass_transform

from annotated_types import Ge, Le, MinLen

Kind = TypeVar("Kind")
Positive = Annotated[int, Ge(1)]
Weight = Annotated[float, Ge(0)]
SampleSize = Annotated[int, Ge(50)]

AlignmentModel = Literal["hmm", "diagonal"]
Symmetrisation = Literal["grow-diag-final-and", "intersection"]
Syntax = Literal["predicted", "gold"]  # CoNLL-2009's analyses; where one is blank, the other serves
Labels = Annotated[int, Ge(0)] | Literal["all"]
Given = Literal["arguments", "predicates", "nothing"]
RoleMethod = Literal["best", "best-encoder", "paper"]
MethodWithoutBitext = Literal["best", "best-encoder"]
WorkflowRoleMethod = Literal["best", "paper"]
AepIngredient = Literal["em", "prior", "larger"]
ClauseIngredient = Literal["clause-order", "soft-order"]
WordIngredient = Literal[
    "morphology", "meaning-rules", "word-choice", "class-model", "table-features"
]
# Only stored models have these. A config may still ask for `best` to be without them.
RetiredIngredient = Literal["aep-guidance", "unknown-words", "bilingual-model"]
DEFAULT_SYMMETRISATION: Symmetrisation = "grow-diag-final-and"
MAX_DISTORTION_LIMIT = 30


@dataclass_transform(frozen_default=True)
def record(kind: type[Kind]) -> type[Kind]:
    """A frozen dataclass. Pydantic checks it where its values come from a file."""
    return dataclass(frozen=True)(kind)


def select(kind: type[Kind], *sources: object, **values: Any) -> Kind:
    """A record whose fields are `values`, or else come from the first source that has them."""
    for one in fields(kind):  # type: ignore[arg-type]
        for source in sources:
            if hasattr(source, one.name):
                values.setdefault(one.name, getattr(source, one.name))
    return kind(**values)


@record
class Seeded:
    seed: Annotated[int, Ge(0)] = 1
    """Fixes every random choice."""


@record
class Alignment:
    """How the words of each bitext are linked, unless it comes with its own links."""

    model: AlignmentModel = "hmm"
    """`hmm` makes the fewest errors; `diagonal` is the model of fast_align, and faster."""
    fast_align: str | None = None
    """The name or path of a fast_align program, to link the training pairs with. It keeps no
    model, so dev and test pairs are still linked by `model`."""


@record
class TrainingLength:
    max_passes: Positive = 45
    """Training stops after this many passes over the treebank."""
    max_training_words: Positive = 5_000_000
    """Training also stops after this many words, counting every pass."""


@record
class ParserSettings(TrainingLength, Seeded):
    """The size of the fast parser, and its training."""

    spelling_size: int = 96
    vector_size: int = 128
    hidden_size: int = 160
    layers: int = 2
    projection_size: int = 128
    batch_words: int = 600
    learning_rate: float = 4e-3
    weight_decay: float = 0.05
    dropout: float = 0.25
    word_dropout: float = 0.2
    max_text_lines: int = 500_000  # of unlabelled text, for the word vectors


@record
class TeacherLines:
    teacher_lines: Positive = 20_000
    """Lines that Stanza parses for a `distilled` parser to learn from."""


@record
class Teaching(TeacherLines, Seeded):
    pass


@record
class Distilling:
    words: Positive = 1_000_000  # of text, at most, for a student to learn from


@record
class Shards:
    shard_lines: Positive = 20_000
    """Lines in each parsing job. A run that is killed keeps its finished shards."""


@record
class Parsing(TeacherLines, TrainingLength, Shards):
    """Parsing raw text. Each language chooses its parser under `languages`."""

    gpus: Annotated[int, Ge(0), Le(1)] = 0
    """GPUs that each Stanza job asks a cluster for. Stanza uses one wherever it finds one."""


@record
class Design:
    """How much labelled data each role experiment has, in arguments."""

    samples: Positive = 5
    """Random training samples behind each cell."""
    projection_size: SampleSize = 600
    """The target language's sample in the projection setup."""
    symmetric_size: SampleSize = 1400
    """Each language's sample in the symmetric setup."""
    full_size: SampleSize = 20_000
    """The training set of the source model and of the full-data model."""
    curve_sizes: tuple[SampleSize, ...] = (200, 1400, 2000, 5000)
    """The learning curves' sizes besides `projection_size`. One that a corpus cannot fill is left
    out."""


@record
class F1Sizes:
    f1_sizes: tuple[SampleSize, ...] = (50, 20_000)
    """More sizes for the learning curves of F1 alone. One above all of `curve_sizes` has a single
    sample."""


@record
class TierExperiment(Seeded):
    """What a job that measures a tier of the users' labellers is given."""

    tier: Literal["best", "best-encoder"] = "best"
    sizes: tuple[Labels, ...] = ()
    samples: Positive = Design.samples
    projection_size: SampleSize = Design.projection_size
    curve_sizes: tuple[SampleSize, ...] = Design.curve_sizes
    beside_paper: bool = False  # the language is in the paper's tables too

    @property
    def paper_sizes(self) -> tuple[int, ...]:
        return self.projection_size, *self.curve_sizes

    def trials(self, available: int) -> Iterator[tuple[Labels, int]]:
        """Each size that a corpus with so many labels allows, with each of its samples."""
        for size in self.sizes:
            if size == "all" or size == self.projection_size or size <= available:
                is_sampled = size != "all" and 0 < size <= max(self.paper_sizes)
                yield from ((size, n + 1) for n in range(self.samples if is_sampled else 1))


@record
class JointInference:
    """The settings of the 2013 paper's procedure. The defaults are its own, but for the filter."""

    predicate_pairs: Positive = 50_000
    """The most aligned predicates to take from a bitext."""
    only_fully_aligned: bool = False
    """The paper's filter: use only sentences whose predicates are all aligned. If false, those
    come first and the next best fill `predicate_pairs`."""
    projection_weight: Weight = 0.7
    """The correspondence model's weight in the projection setup."""
    symmetric_weight: Weight = 0.5
    """Its weight in the symmetric setup."""
    iterations: Positive = 1000
    """The most steps of dual decomposition for one pair of predicates."""
    initial_share: Weight = 0.3
    """For COMB, the labelled sample is copied up to this share of the automatic data."""
    rounds: Positive = 1
    """Rounds of bootstrapping. Each starts from the COMB models of the one before."""


@record
class Annotation:
    """The simulation behind `table_suggest`, which starts from `projection_size` labels."""

    rounds: Positive = 8
    """Rounds of annotation."""
    batch: Positive = 300
    """Labels added in each round."""


@record
class RoleTraining(JointInference, Seeded):
    """What the labeller that a run ships is trained with."""

    method: WorkflowRoleMethod = "best"


@record
class RoleExperiment(JointInference, Design, Seeded):
    """What a job behind the role tables is given."""

    annotation: Annotation = Annotation()


@record
class Roles(JointInference, F1Sizes, Design):
    """Role bootstrapping. Sizes count labelled arguments."""

    evaluate_on: Literal["test", "dev"] = "test"
    """`test` measures on the test and out-of-domain sets, `dev` on the development sets."""
    links: Symmetrisation = "intersection"
    """How the two directions of word links are combined."""
    method: WorkflowRoleMethod = RoleTraining.method
    """How `models/roles/<language>` is bootstrapped, from the whole training corpus."""
    annotation: Annotation = Annotation()


@record
class Encoding:
    """The `best-encoder` tier, which needs the `encoder` extra."""

    enabled: bool = False
    """Adds it to the tables of F1, `table_roles`, `table_role_sizes` and the learning curves."""
    name: Annotated[str, MinLen(1)] = "FacebookAI/xlm-roberta-base"
    """A multilingual encoder on the Hugging Face hub, or a folder that holds one."""
    largest_size: Annotated[int, Ge(0)] = 5000
    """Leaves out the larger samples, which take longest to encode, but not the whole corpus."""
    sizes: dict[str, tuple[Labels, ...]] = field(default_factory=dict)
    """For a language, the only numbers of labels to measure, such as `[0, 600, all]`."""
    samples: Positive = 5
    """The most training samples of each size."""
    out_of_domain: bool = True
    """Whether to measure it on the `ood` sets too."""
    cache: str | None = None
    """The folder that keeps each sentence's vectors, which runs may share. The default is
    `cache/vectors` in the run's folder."""
    threads: Positive = 1
    """Cores for encoding, where there is no GPU."""


@record
class Best:
    """The role labellers beyond the paper. They take their sizes and samples from `roles`."""

    encoder: Encoding = Encoding()


@record
class LanguageModelSettings:
    """The word n-gram model, trained on the bitext's target side and the monolingual text."""

    order: Annotated[int, Ge(1), Le(10)] = 5
    """The longest n-gram."""
    prune_from: Annotated[int, Ge(2)] = 4
    """N-grams of this length or more are dropped if they occur once. Above `order`, none is."""
    arpa: str | None = None
    """An ARPA file of lower-case words, to use in place of a trained model."""


@record
class TableSettings:
    """The phrase and reordering tables."""

    max_sentence_words: Positive = 80
    """Pairs with a longer side are not learnt from."""
    max_length: Annotated[int, Ge(1), Le(20)] = 7
    """The most words on either side of a phrase pair."""
    max_translations: Positive = 20
    """The most translations kept for a source phrase."""


@record
class OrderPasses:
    order_passes: Positive = 3
    """The most passes that the order model of `best` makes over the bitext. It makes fewer over a
    large one."""


@record
class PhraseTraining(OrderPasses, TableSettings, Alignment, Seeded):
    """A reordered source gets its links in the way that the original got them."""

    users_links: bool = False


@record
class Search:
    """The decoder."""

    pop_limit: Positive = 100
    """Hypotheses scored for each number of translated words. More is slower and more exact."""
    distortion_limit: Annotated[int, Ge(0), Le(MAX_DISTORTION_LIMIT)] = 6
    """The longest jump between two phrases, in words."""


@record
class TuningRounds:
    sentences: Positive = 2000
    """The most dev sentences to tune on, evenly spaced."""
    rounds: Positive = 8
    """The most rounds of decoding and optimising. Tuning ends sooner once BLEU stops growing."""
    n_best: Annotated[int, Ge(2)] = 100
    """Translations of each sentence added in a round."""


@record
class Tuning(TuningRounds):
    """Tuning the feature weights on the dev set."""

    seeds: Positive = 3
    """How many seeds `ablations` tunes `best` from, the run's own included."""


@record
class TuningSettings(TuningRounds, Seeded):
    """All that tuning one system takes."""

    search: Search = Search()
    without: tuple[str, ...] = ()


@record
class TranslationSettings:
    """The translation systems."""

    without: tuple[Literal[ClauseIngredient, WordIngredient, RetiredIngredient], ...] = ()
    """Ingredients to leave out of `best`; [its page](methods/clauses.md) describes each. The last
    three choices are no longer part of it, and change nothing."""
    language_model: LanguageModelSettings = LanguageModelSettings()
    phrases: TableSettings = TableSettings()
    search: Search = Search()
    tuning: Tuning = Tuning()


@record
class Perceptron:
    without: tuple[AepIngredient, ...] = ()
    """Ingredients to leave out of the AEP model of `aep-first-best` and `aep-lattice`. The
    system `aep` has none of them."""
    beam: Annotated[int, Ge(1), Le(1000)] = 4
    """The width of the perceptron's beam."""
    passes: Positive = 3
    """The perceptron's passes over the examples."""


@record
class AepSettings(Perceptron, Seeded):
    """All that training an AEP model takes. Without any ingredient it is the model of 2006."""

    temperature: float = 12.0  # perceptron points to one nat
    min_verb_count: int = 3  # a rarer verb is safer with the phrase-based system


@record
class Reranking:
    modifier_n_best: Positive = 12
    """The translations of each modifier that the re-ranker chooses from."""


@record
class ClauseModelSettings(OrderPasses, Reranking, Perceptron):
    """The order model of `best`, and [the AEP models](methods/aep.md)."""


@record
class SheetSize:
    human_sentences: Positive = 100
    """How many sentences the `human_eval` sheet holds."""


@record
class Sheet(SheetSize, Seeded):
    pass


@record
class Evaluation(SheetSize):
    """How translations are judged."""

    outside: dict[str, str] = field(default_factory=dict)
    """Other systems' translations of the main test set, as `name: path` under `data_dir`:
    detokenised, one line for each sentence. Each gets a row in `table_bleu`."""
    human_systems: tuple[str, str] = ("phrase", "best")
    """The two systems on the sheet; either may be an outside one."""


@record
class Report:
    """What the report and the results page show."""

    extra_tables: tuple[str, ...] = ()
    """Tables that are otherwise built only on request, such as `table_suggest`, to build and show.
    The results page also shows any that have been built already."""
    data_notes: tuple[str, ...] = ()
    """What a reader should know about the corpora. Each is shown under the findings."""
