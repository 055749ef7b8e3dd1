"""One system at work: lines are read, their facts protected, decoded, and written."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from clausewise.aep.generation.explanation import ClauseRecord, explain
from clausewise.aep.generation.planning import SentencePlan
from clausewise.aep.generation.systems import origins as plan_origins
from clausewise.corpus.treebank import Treebank
from clausewise.phrases.decoder.decoder import Decoder
from clausewise.phrases.inputs import Input, Segment, Translation, joined
from clausewise.translation import sources
from clausewise.translation.facts.fact import Fact
from clausewise.translation.facts.protection import Protection, is_kept, options_of, placed
from clausewise.translation.models import SharedModels
from clausewise.translation.reading.line import Line
from clausewise.translation.reading.reader import Reader
from clausewise.translation.result import PhrasePair, Result
from clausewise.translation.system import System
from clausewise.translation.writing.output import Output
from clausewise.translation.writing.reordered import kept_whole, reordered_text


class _Sentences(tuple[Input, ...]):
    """The note of an input that joins those of several sentences."""


class _Job(NamedTuple):
    """A line, ready for the decoder."""

    line: Line
    facts: list[list[Fact]]  # of each sentence
    inputs: list[Input]  # none, if the system can take none of its sentences
    fallback: str | None


@dataclass(frozen=True, eq=False)
class Pipeline:
    """A system, with the ways into and out of its phrase table."""

    name: str
    system: System
    models: SharedModels
    decoder_of: Callable[[str], Decoder]
    reader: Reader
    protection: Protection
    output: Output
    baseline: "Pipeline | None" = None  # of an AEP system: it takes what that cannot

    def inputs(self, lines: Sequence[Line]) -> sources.Inputs:
        return [job.inputs for job in self._jobs(lines)]

    def translate(self, lines: Sequence[Line], n_best: int, links: bool) -> list[list[Result]]:
        """For each line, up to `n_best` different translations, the best first."""
        jobs = self._jobs(lines)
        # Some of the decoder's differ only in what writing evens out.
        wanted = n_best if n_best == 1 else 2 * n_best + 10
        decoded = iter(
            self.decoder_of(self.name).translate([j.inputs for j in jobs if j.inputs], wanted)
        )
        lists = []
        for job in jobs:
            found, reason = self._complete(job, next(decoded) if job.inputs else [])
            results: dict[str, Result] = {}
            for result in (self._result(job, translation, links) for translation in found):
                results.setdefault(result.translation, result)
                if len(results) == n_best:
                    break
            if self.baseline and not found:
                [rescued] = self.baseline.translate([job.line], n_best, links)
                lists.append([replace(r, system=self.name, fallback=reason) for r in rescued])
            else:
                lists.append(list(results.values()))
        return lists

    def reorder(self, lines: Sequence[Line]) -> list[str]:
        trees = _trees(lines)
        order = sources.word_order(self.models, trees, self.system).tolist()
        bounds = trees.offsets.tolist()
        orders = ([at - a for at in order[a:b]] for a, b in pairwise(bounds))
        return [
            reordered_text(
                line,
                [kept_whole(s, next(orders), self.protection.facts(s)) for s in line.sentences],
            )
            for line in lines
        ]

    def _jobs(self, lines: Sequence[Line]) -> list[_Job]:
        trees = _trees(lines)
        facts = [self.protection.facts(sentence) for line in lines for sentence in line.sentences]
        inputs = self._sentence_inputs(trees, facts)
        left = [row for row, own in enumerate(inputs) if not own]
        reasons: dict[int, str] = {}
        if left and self.baseline:
            others = trees.select(left)
            reasons = dict(
                zip(left, sources.fallback_reason(self.models, others, self.system), strict=True)
            )
            rescued = self.baseline._sentence_inputs(others, [facts[row] for row in left])
            for row, own in zip(left, rescued, strict=True):
                inputs[row] = own
        jobs, first = [], 0
        for line in lines:
            rows = range(first, first := first + len(line.sentences))
            failed = [row for row in rows if row in reasons]
            why = (
                f"sentence {row - rows[0] + 1}: " * (len(rows) > 1) + reasons[row] for row in failed
            )
            is_taken = len(failed) < len(rows) or not rows
            own = _line_inputs(inputs[rows.start : rows.stop]) if is_taken else []
            jobs.append(_Job(line, facts[rows.start : rows.stop], own, "; ".join(why) or None))
        return jobs

    def _sentence_inputs(self, trees: Treebank, facts: list[list[Fact]]) -> sources.Inputs:
        with_rules, fixed = self.protection.with_rules, list(map(options_of, facts))

        def protect(row: int, source: Input, origins: Sequence[int]) -> Input:
            options = [*source.options, *placed(fixed[row], origins, source.walls)]
            return with_rules(replace(source, options=options), facts[row], origins)

        inputs = sources.inputs(self.models, trees, self.system, self.decoder_of, fixed, protect)
        if self.system.recipe.aeps:
            return inputs
        return [
            [with_rules(source, own, source.note) for source in alternatives]
            for alternatives, own in zip(inputs, facts, strict=True)
        ]

    def _complete(
        self, job: _Job, found: list[Translation]
    ) -> tuple[list[Translation], str | None]:
        """The translations that lack no fact, or why there is none. Only an AEP can drop one."""
        if not self.baseline or not found:
            return found, job.fallback
        facts = [(s, f) for s, own in zip(job.line.sentences, job.facts, strict=True) for f in own]
        lost = [
            [s.written(f.start, f.end) for s, f in facts if not is_kept(f, t.words)] for t in found
        ]
        kept = [translation for translation, own in zip(found, lost, strict=True) if not own]
        return kept, f"its AEPs leave out {', '.join(lost[0])}"

    def _result(self, job: _Job, found: Translation, linked: bool) -> Result:
        facts = list(chain.from_iterable(job.facts))
        found, source = self.protection.without_inventions(found, facts), found.source
        parts = source.note if isinstance(source.note, _Sentences) else (source,)
        ends = list(accumulate(len(part.words) for part in parts))
        if linked or job.line.marks:
            found = replace(found, source=replace(source, origins=_origins(job.line, parts)))
        text, links = self.output.text(job.line, facts, found, ends, linked)
        clauses = list(_clauses(found, parts, ends))
        return Result(
            job.line.source,
            text,
            self.name,
            used_aeps=any(isinstance(part.note, SentencePlan) for part in parts),
            fallback=job.fallback,
            phrases=[
                PhrasePair(" ".join(source.words[i:j]), " ".join(w)) for i, j, w in found.segments
            ],
            clauses=clauses,
            read_as=" ".join(source.words),
            score=found.score,
            features={name: found.features.get(name, 0.0) for name in self.system.weights},
            links=links,
        )


def _trees(lines: Sequence[Line]) -> Treebank:
    return Treebank.from_sentences(sentence.tree for line in lines for sentence in line.sentences)


def _line_inputs(inputs: sources.Inputs) -> list[Input]:
    """The sentences' first inputs joined by walls, then their second inputs, and so on."""
    if len(inputs) < 2:
        return inputs[0] if inputs else [Input([], note=[])]
    rows = ([own[n if n < len(own) else 0] for own in inputs] for n in range(max(map(len, inputs))))
    return [replace(joined(parts), note=_Sentences(parts)) for parts in rows]


def _origins(line: Line, parts: Sequence[Input]) -> list[int]:
    """For each word of the input, its number among the line's words; -1 for an AEP's own."""
    origins, first = [], 0
    for sentence, part in zip(line.sentences, parts, strict=False):
        own = plan_origins(part.note) if isinstance(part.note, SentencePlan) else part.note
        origins += [first + at if at >= 0 else -1 for at in own]
        first += len(sentence.words)
    return origins


def _clauses(found: Translation, parts: Sequence[Input], ends: list[int]) -> Iterator[ClauseRecord]:
    for part, end in zip(parts, ends, strict=True):
        if isinstance(part.note, SentencePlan):
            start = end - len(part.words)
            own = (
                Segment(i - start, j - start, w) for i, j, w in found.segments if start <= i < end
            )
            yield from explain(Translation(part, tuple(own), {}, 0.0))
