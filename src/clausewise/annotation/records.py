"""What a project shows and takes. `msgspec` turns each record into JSON, and back.

Sentences and words count from 0. A span runs from its first word to the word after its last.
"""

from typing import Literal

from msgspec import Struct

from clausewise.errors import ClausewiseError

Status = Literal["open", "accepted", "skipped"]
Among = Literal["seen", "accepted", "skipped", "flagged", "drafts", "all"]
Verdict = Literal["too early", "paying", "stopped paying"]


class ConflictError(ClausewiseError):
    """The change was made to something that has changed since. Nothing was stored."""


class StorageError(ClausewiseError):
    """The project cannot be written, as on a full disk. The same change can be tried again."""


class Word(Struct, frozen=True):
    form: str
    space_after: bool
    lemma: str
    tag: str


class Argument(Struct, frozen=True):
    """A role on the word `head`, with the span around it."""

    head: int
    start: int
    end: int
    role: str
    confidence: float | None = None  # of a guess; a person's label has none
    doubtful: bool = False


class Frame(Struct, frozen=True):
    """A predicate with its sense, and its arguments in the order of their heads."""

    predicate: int
    sense: str
    arguments: tuple[Argument, ...] = ()
    doubtful: bool = False  # whether the word is a predicate
    doubtful_sense: bool = False
    extent: tuple[int, int] | None = None  # of a predicate that a corpus gave several words


Labels = tuple[Frame, ...]
"""A sentence's frames, in the order of their predicates."""


class Disagreement(Struct, frozen=True):
    """An accepted argument whose like mostly have another role."""

    sentence: int
    predicate: int
    head: int
    role: str
    usual: str
    count: int  # of the like arguments with the usual role
    examples: tuple[int, ...]  # some of their sentences
    text: str  # of the sentence
    reason: str  # a sentence to show


class SentenceView(Struct, frozen=True):
    """A sentence with the frames that accepting it would store."""

    id: int
    revision: int
    text: str
    words: tuple[Word, ...]
    right_to_left: bool
    frames: Labels
    status: Status
    has_draft: bool  # edits that nobody has accepted yet
    held_aside: bool  # shown without guesses, and only tested on
    flag: str | None  # the note, which may be empty
    disagreements: tuple[Disagreement, ...] = ()


class _Edit(Struct, frozen=True, tag=True, tag_field="kind", forbid_unknown_fields=True):
    predicate: int


class AddPredicate(_Edit, frozen=True):
    """Make the word a predicate. The model guesses its arguments, and its sense unless given."""

    sense: str | None = None


class RemovePredicate(_Edit, frozen=True):
    """Remove the predicate with its arguments."""


class SetSense(_Edit, frozen=True):
    sense: str


class AddArgument(_Edit, frozen=True):
    """Add an argument on `head`, or on the head of `span`, in place of any that the word has.

    The span is by default the one that the tree suggests, and the role the first of `role_choices`.
    """

    head: int | None = None
    role: str | None = None
    span: tuple[int, int] | None = None


class RemoveArgument(_Edit, frozen=True):
    head: int


class SetRole(_Edit, frozen=True):
    head: int
    role: str


class MoveHead(_Edit, frozen=True):
    """Move the role to the word `to`. If that is outside the span, the tree suggests a new one."""

    head: int
    to: int


class SetSpan(_Edit, frozen=True):
    """Move the span's edges. If they leave the head out, the new span's own head takes the role."""

    head: int
    start: int
    end: int


Edit = (
    AddPredicate
    | RemovePredicate
    | SetSense
    | AddArgument
    | RemoveArgument
    | SetRole
    | MoveHead
    | SetSpan
)


class Choice(Struct, frozen=True):
    """A role or a sense on offer."""

    name: str
    description: str = ""
    chance: float | None = None  # by the model, if it may guess


class Role(Struct, frozen=True):
    name: str
    description: str
    count: int  # of accepted arguments
    colour: int  # counts from 0 in the order of definition, and outlasts a renaming


class RoleSet(Struct, frozen=True):
    revision: int
    roles: tuple[Role, ...]


class Step(Struct, frozen=True):
    """A change that can be undone."""

    id: int
    description: str
    sentence: int | None  # None for a change to the roles


class Hit(Struct, frozen=True):
    id: int
    text: str
    status: Status
    has_draft: bool
    flag: str | None
    roles: tuple[str, ...]


class Hits(Struct, frozen=True):
    total: int
    hits: tuple[Hit, ...]


class CurvePoint(Struct, frozen=True):
    """The F1 in percent on the held-aside sentences, and its 95% interval, after some labels."""

    labels: int
    f1: float
    low: float
    high: float


class Progress(Struct, frozen=True):
    sentences: int
    accepted: int  # sentences, with those of a starting corpus
    labels: int  # their arguments
    skipped: int
    flagged: int
    drafts: int
    held_aside: int  # accepted sentences that the curve is measured on
    held_aside_labels: int
    minutes: float  # of work, without the breaks
    sentences_per_hour: float | None  # of late
    labels_per_hour: float | None
    model_labels: int  # that the model now guessing has learnt from
    learning: bool  # whether a newer model is on its way
    curve: tuple[CurvePoint, ...]
    verdict: Verdict
    advice: str  # the verdict as a sentence to show
    notices: tuple[str, ...]  # such as why the model cannot learn
    undo: Step | None
