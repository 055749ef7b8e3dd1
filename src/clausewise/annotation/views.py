"""What the page shows of a project: sentences, search results, disagreements and progress."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np

from clausewise.annotation.contents import Files
from clausewise.annotation.frames import count_labels
from clausewise.annotation.learning.disagreements import Outlier
from clausewise.annotation.learning.learner import Learnt
from clausewise.annotation.records import (
    Among,
    Disagreement,
    Hit,
    Hits,
    Progress,
    SentenceView,
    Word,
)
from clausewise.annotation.role_table import RoleTable
from clausewise.annotation.store import Entry, Store
from clausewise.corpus.sentence import Sentence
from clausewise.errors import ClausewiseError
from clausewise.files import composed

_NO_PARSER = (
    "The text has no trees, so the guesses are weak and spans are marked by hand. "
    "Open the project with --parser, --lang or --treebank to add trees; its labels stay."
)
_AMONG: dict[str, Callable[[Entry], bool]] = {
    "seen": lambda entry: entry.queued or entry.status != "open" or entry.flag is not None,
    "accepted": lambda entry: entry.status == "accepted",
    "skipped": lambda entry: entry.status == "skipped",
    "flagged": lambda entry: entry.flag is not None,
    "drafts": lambda entry: entry.edited,
    "all": lambda entry: True,
}


def view_of(
    number: int,
    sentence: Sentence,
    entry: Entry,
    roles: RoleTable,
    disagreements: tuple[Disagreement, ...] = (),
) -> SentenceView:
    joined = {words[-1] for _, words, is_joined in sentence.written_tokens() if is_joined}
    words = tuple(
        Word(form, word not in joined, sentence.lemmas[word], sentence.upos[word])
        for word, form in enumerate(sentence.forms)
    )
    directions = Counter(map(unicodedata.bidirectional, text := sentence.text()))
    return SentenceView(
        number,
        entry.revision,
        text,
        words,
        directions["R"] + directions["AL"] > directions["L"],
        roles.named(entry.frames),
        entry.status,
        entry.edited,
        entry.held_aside,
        entry.flag,
        disagreements,
    )


def standing(outliers: Iterable[Outlier], files: Files, store: Store) -> Iterator[Disagreement]:
    """The outliers that have been neither corrected nor confirmed since they were found."""
    for one in outliers:
        entry = store.entries.get(one.sentence, Entry())
        role, usual = store.roles.names.get(one.role), store.roles.names.get(one.usual)
        frames = store.roles.named(entry.labels or ())
        present = {(f.predicate, a.head, a.role) for f in frames for a in f.arguments}
        is_open = (one.predicate, one.head, role) in present and not entry.confirmed
        if is_open and role and usual and role != usual:
            tree, place = files.pool[one.sentence], (one.sentence, one.predicate, one.head)
            reason = (
                f"“{tree.forms[one.head]}” is {role} here, but {one.others:,} other arguments "
                f"with {one.likeness} are {usual}."
            )
            yield Disagreement(*place, role, usual, one.others, one.examples, tree.text(), reason)


def progress_of(files: Files, store: Store, learnt: Learnt, labels: int) -> Progress:
    entries = store.entries.values()
    aside = [one.labels for one in entries if one.held_aside and one.labels is not None]
    notices = [] if files.has_trees else [_NO_PARSER]
    if learnt.failure:
        notices.append(f"The model has stopped learning: {learnt.failure}.")
    return Progress(
        sentences=len(files.pool),
        accepted=sum(one.status == "accepted" for one in entries),
        labels=labels,
        skipped=sum(one.status == "skipped" for one in entries),
        flagged=sum(one.flag is not None for one in entries),
        drafts=sum(one.edited for one in entries),
        held_aside=len(aside),
        held_aside_labels=sum(map(count_labels, aside)),
        **store.pace()._asdict(),
        model_labels=learnt.labels,
        learning=learnt.clock < store.taught and not learnt.failure,
        curve=learnt.curve.points,
        verdict=learnt.curve.verdict,
        advice=learnt.curve.advice,
        notices=tuple(notices),
        undo=store.last_step(),
    )


def search(
    files: Files,
    entries: Mapping[int, Entry],
    roles: RoleTable,
    query: str,
    role: str | None,
    among: Among,
    shown: slice,
) -> Hits:
    """The sentences with the query in their text or note, or as a lemma or a sense."""
    if among not in _AMONG:
        raise ClausewiseError(f"a search is among {', '.join(_AMONG)}, not {among!r}")
    ids = [number for number, entry in entries.items() if _AMONG[among](entry)]
    ids.sort(key=lambda number: (-entries[number].clock, number))
    if among == "all":
        ids += np.setdiff1d(np.arange(len(files.pool)), ids).tolist()
    blank = Entry()

    def roles_of(number: int) -> tuple[str, ...]:
        entry = entries.get(number, blank)
        frames = entry.frames if entry.edited else entry.labels or ()
        names = (roles.names.get(one.role) for frame in frames for one in frame.arguments)
        return tuple(dict.fromkeys(filter(None, names)))

    if role is not None:
        ids = [number for number in ids if number in entries and role in roles_of(number)]
    if query := _caseless(composed(" ".join(query.split()))):
        trees = files.trees(ids)
        lemmas = trees.lemma.satisfies(lambda lemma: _caseless(lemma) == query)
        having = set(trees.sentence_of[lemmas].tolist())
        ids = [
            number
            for row, (number, text) in enumerate(zip(ids, trees.texts(), strict=True))
            if row in having or query in _caseless(text) or _mentions(entries.get(number), query)
        ]
    hits = (
        Hit(number, text, entry.status, entry.edited, entry.flag, roles_of(number))
        for number, text in zip(ids[shown], files.trees(ids[shown]).texts(), strict=True)
        for entry in [entries.get(number, blank)]
    )
    return Hits(len(ids), tuple(hits))


def _caseless(text: str) -> str:
    """The text without case. Turkish pairs its dotted and dotless i otherwise, so they are one."""
    return text.casefold().replace("i\N{COMBINING DOT ABOVE}", "i").replace("\u0131", "i")


def _mentions(entry: Entry | None, query: str) -> bool:
    return entry is not None and (
        query in _caseless(entry.flag or "")
        or any(_caseless(frame.sense) == query for frame in entry.frames)
    )
