"""Step 1 of the slides: break a German sentence into clauses.

A parser's tags are far more reliable than its long arcs, and German marks every clause with a
comma and a pair of verb brackets. So clauses are found from tags and punctuation, and the tree
settles only what those leave open. A clause is an unbroken span, and spans nest or are disjoint.
"""

from dataclasses import dataclass, field
from enum import IntEnum

from clausewise.clauses import german
from clausewise.clauses.german import WordClass
from clausewise.corpus.sentence import Sentence

MAX_INTRODUCER_OFFSET = 2
MAX_LOOK_BACK = 12  # spans; keeps the work linear on a very long line


class Kind(IntEnum):
    """The type of a clause."""

    MAIN = 0
    SUBORDINATE = 1
    RELATIVE = 2
    INFINITIVE = 3
    CONJUNCT = 4  # shares its subject or finite verb with an earlier clause


@dataclass(slots=True)
class Span:
    """Words from `start` up to `end`: a clause if it has verbs, else loose material."""

    start: int
    end: int
    kind: Kind | None = None
    introducer: int = -1
    verbs: list[int] = field(default_factory=list)  # with `zu` and the separable particle
    embedded: list["Span"] = field(default_factory=list)


def split_clauses(sentence: Sentence, classes: list[WordClass]) -> list[Span]:
    """Return the outermost clauses in order; each holds those embedded in it."""
    splitter = _Splitter(sentence, classes)
    start = 0
    for word in [word for word, cls in enumerate(classes) if cls in german.BREAKS]:
        splitter.add_stretch(start, word)
        if classes[word] is WordClass.STOP:
            splitter.finish()
        start = word + 1
    splitter.add_stretch(start, len(classes))
    splitter.finish()
    return splitter.clauses


class _Splitter:
    """A stack of open spans, fed the stretches between punctuation marks from left to right."""

    def __init__(self, sentence: Sentence, classes: list[WordClass]) -> None:
        self.sentence = sentence
        self.classes = classes
        self.stack: list[Span] = []
        self.clauses: list[Span] = []

    def finish(self) -> None:
        self.clauses += [span for span in self.stack if span.verbs]
        self.stack = []

    def add_stretch(self, start: int, end: int) -> None:
        marked = [word for word in range(start, end) if self.classes[word]]
        while start < end:
            cut = self._next_clause_start(marked, end)
            self._add_segment(start, cut, [word for word in marked if word < cut])
            start, marked = cut, [word for word in marked if word >= cut]

    def _next_clause_start(self, marked: list[int], end: int) -> int:
        """Find where a second clause begins with no comma before it."""
        classes = self.classes
        conjunctions: list[int] = []
        seen_verb = False
        for word in marked:
            cls = classes[word]
            if cls is WordClass.CONJUNCTION and seen_verb:
                if self._ends_clause(word, end):
                    return word
                conjunctions.append(word)
            elif cls is WordClass.COMPLEMENTISER and seen_verb:
                return word - 1 if word - 1 in conjunctions else word
            elif cls is WordClass.FINITE and conjunctions and not self._continues_cluster(word):
                opening = [c for c in conjunctions if self.sentence.heads[c] >= word]
                return opening[0] if opening and conjunctions[-1] < word - 1 else conjunctions[-1]
            elif cls in german.VERBS:
                seen_verb = True
        return end

    def _continues_cluster(self, verb: int) -> bool:
        before = self.classes[verb - 1]
        return before in german.VERB_CLUSTER or (
            before is WordClass.CONJUNCTION and self.classes[verb - 2] is WordClass.NONFINITE
        )

    def _ends_clause(self, conjunction: int, end: int) -> bool:
        """Tell "... geprüft | und die Frage gestellt" from "geprüft und angenommen"."""
        before = self.classes[conjunction - 1]
        if before not in german.VERBS and before is not WordClass.PARTICLE:
            return False
        after = self.classes[conjunction + 1] if conjunction + 1 < end else WordClass.OTHER
        return not (before is WordClass.NONFINITE and after is WordClass.NONFINITE)

    def _add_segment(self, start: int, end: int, marked: list[int]) -> None:
        span = Span(start, end, verbs=self._verbs(marked, end))
        introducer = self._introducer(start, marked)
        if introducer >= 0:
            span.introducer = introducer
            span.kind = self._introduced_kind(span)
        elif span.verbs:
            owner = self._owner(span)
            if owner >= 0:
                self._absorb(owner, span)
                return
            span.kind = self._bare_kind(span)
            self._reach_back(span)
        elif self.stack and self._continues(self.stack[-1], span):
            self.stack[-1].end = end
            return
        self.stack.append(span)

    def _continues(self, clause: Span, loose: Span) -> bool:
        """Whether a comma only divides a phrase: "bestehen rechtliche, praktische Unterschiede"."""
        if clause.kind is not Kind.MAIN or clause.verbs[-1] == clause.end - 1:
            return False
        heads, relations = self.sentence.heads, self.sentence.deprels
        return any(
            relations[word] in german.PHRASE_RELATIONS
            and clause.verbs[-1]
            < min(word, heads[word])
            < clause.end
            <= max(word, heads[word])
            < loose.end
            for word in range(max(clause.start, clause.end - MAX_LOOK_BACK), loose.end)
        )

    def _verbs(self, marked: list[int], end: int) -> list[int]:
        classes = self.classes
        return [
            word
            for word in marked
            if classes[word] in german.VERBS
            or (
                classes[word] is WordClass.ZU
                and word + 1 < end
                and classes[word + 1] in german.VERBS
            )
            or (classes[word] is WordClass.PARTICLE and self._is_final(word, end))
        ]

    def _is_final(self, word: int, end: int) -> bool:
        return word + 1 == end or self.sentence.forms[word + 1] in german.COMPARISONS

    def _introducer(self, start: int, marked: list[int]) -> int:
        for word in marked:
            if word > start + MAX_INTRODUCER_OFFSET or self.classes[word] in german.VERBS:
                break
            if self.classes[word] in german.INTRODUCERS:
                prefix = self.sentence.upos[start:word]
                return word if german.BEFORE_INTRODUCER.issuperset(prefix) else -1
        return -1

    def _is_verb_second(self, span: Span) -> bool:
        """Whether the first verb is a left bracket: finite, and with more than verbs after it."""
        first = span.verbs[0]
        if self.classes[first] is not WordClass.FINITE:
            return False
        if first + 1 < span.end and self.classes[first + 1] is WordClass.NONFINITE:
            return self.classes[span.verbs[-1]] is not WordClass.FINITE and len(span.verbs) == 2
        return (
            not self._is_final(first, span.end) and self.classes[first + 1] is not WordClass.FINITE
        )

    def _is_infinitive(self, span: Span) -> bool:
        last = span.verbs[-1]
        ends_in_zu = self.classes[last] is WordClass.ZU_VERB or (
            last > span.start and self.classes[last - 1] is WordClass.ZU
        )
        return ends_in_zu and not self._is_verb_second(span)

    def _introduced_kind(self, span: Span) -> Kind | None:
        cls = self.classes[span.introducer]
        if cls is WordClass.INFINITIVE_MARKER:
            return Kind.INFINITIVE
        if cls is WordClass.COMPLEMENTISER:
            return Kind.SUBORDINATE
        if span.verbs and self._is_verb_second(span) and span.verbs[0] <= span.introducer + 3:
            return Kind.MAIN
        if not span.verbs and self.sentence.forms[span.introducer] in german.COMPARISONS:
            return None
        return Kind.RELATIVE if cls is WordClass.RELATIVE else Kind.SUBORDINATE

    def _bare_kind(self, span: Span) -> Kind:
        if self._is_verb_second(span):
            return Kind.MAIN
        if self._is_infinitive(span):
            return Kind.INFINITIVE
        is_short = (
            span.verbs[0] - span.start <= 2 and self.classes[span.verbs[0]] is WordClass.FINITE
        )
        follows_clause = bool(self.stack) and bool(self.stack[-1].verbs)
        is_conjoined = self.classes[span.start] is WordClass.CONJUNCTION and follows_clause
        if is_short and not is_conjoined:
            return Kind.MAIN
        return Kind.CONJUNCT if any(s.verbs for s in self.stack[-MAX_LOOK_BACK:]) else Kind.MAIN

    def _owner(self, span: Span) -> int:
        """Find the clause on the stack that is waiting for these verbs, or -1."""
        if self._is_verb_second(span):
            return -1
        infinitive = self._is_infinitive(span)
        for index in range(len(self.stack) - 1, max(len(self.stack) - MAX_LOOK_BACK, 0) - 1, -1):
            earlier = self.stack[index]
            if earlier.kind is Kind.MAIN:
                return index if not infinitive and self._completes(earlier, span) else -1
            if earlier.kind is not None and not earlier.verbs:
                return index if infinitive == (earlier.kind is Kind.INFINITIVE) else -1
        return -1

    def _completes(self, main: Span, tail: Span) -> bool:
        if len(main.verbs) > 1:
            return False
        if self.classes[tail.verbs[0]] is WordClass.PARTICLE:
            return True
        lemmas = self.sentence.lemmas
        last = tail.verbs[-1]
        is_finite = self.classes[last] is WordClass.FINITE and (
            lemmas[last] in german.HELPING_VERBS or lemmas[main.verbs[0]] not in german.MODALS
        )
        return lemmas[main.verbs[0]] in german.HELPING_VERBS and not is_finite

    def _absorb(self, owner: int, tail: Span) -> None:
        clause = self.stack[owner]
        clause.embedded += [span for span in self.stack[owner + 1 :] if span.verbs]
        clause.verbs += tail.verbs
        clause.end = tail.end
        del self.stack[owner + 1 :]

    def _reach_back(self, span: Span) -> None:
        """Take in earlier loose material that belongs here: "Die Lage, die ..., muss ..."."""
        if self.classes[span.start] is WordClass.CONJUNCTION and span.verbs[0] == span.start + 1:
            return
        is_bare = span.verbs[0] == span.start
        first = len(self.stack)
        for index in range(first - 1, max(first - MAX_LOOK_BACK, 0) - 1, -1):
            earlier = self.stack[index]
            if earlier.kind is Kind.MAIN or (earlier.kind is not None and not earlier.verbs):
                break
            if earlier.kind is None and (is_bare or self._belongs(earlier, span)):
                first, is_bare = index, False
        if first < len(self.stack):
            span.start = self.stack[first].start
            span.embedded = [earlier for earlier in self.stack[first:] if earlier.verbs]
            del self.stack[first:]

    def _belongs(self, loose: Span, clause: Span) -> bool:
        heads, relations = self.sentence.heads, self.sentence.deprels
        wanted = german.SUBJECT_RELATIONS if clause.kind is Kind.MAIN else german.CLAUSAL_RELATIONS
        return any(
            clause.start <= heads[word] < clause.end
            and (relations[word] in wanted or relations[word] in ("amod", "det", "case"))
            for word in range(loose.start, loose.end)
        )
