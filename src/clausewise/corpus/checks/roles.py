"""All that is wrong with a role corpus, and what it holds."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clausewise.corpus.checks.typos import likely_typos
from clausewise.corpus.formats.conll.grid import Reading
from clausewise.corpus.formats.conversion import joined
from clausewise.corpus.formats.faults import Faults
from clausewise.corpus.formats.io import stream_file
from clausewise.corpus.formats.standoff import NEEDS_WORDS, is_masked
from clausewise.corpus.repeats import sentence_keys
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.treebank import NO_HEAD
from clausewise.errors import InputError
from clausewise.files import StrPath

ERROR, WARNING, NOTE = "error", "warning", "note"
_SPREADSHEET_ERROR = re.compile(r"#(NAME\?|REF!|VALUE!|ERROR!)|Err:5[0-9][0-9]")
_SHORTEST_REPEAT = 4  # in words; shorter sentences recur by chance
_MOST_ALIKE_NOTES = 10
_REPEAT, _REPEATS = "the sentence repeats that on line", "a repeated sentence"
_LEFT_OUT = "left out: "


class Diagnostic(NamedTuple):
    """Something wrong on a line.

    An error stops training. A warning is probably a mistake. A note is a slip that is mended.
    """

    line: int | None
    level: str
    cause: str


@dataclass(frozen=True, eq=False)
class CorpusReport:
    """What `roles check` prints."""

    path: StrPath
    findings: list[Diagnostic]
    corpus: RoleCorpus  # as far as it could be read

    @property
    def has_errors(self) -> bool:
        return any(finding.level == ERROR for finding in self.findings)

    @property
    def role_counts(self) -> dict[str, int]:
        return dict(Counter(self.corpus.roles.strings()).most_common())

    def __repr__(self) -> str:
        lines, alike = [], Counter[str]()
        for line, level, cause in self.findings:
            kind = _REPEATS if cause.startswith(_REPEAT) else cause
            alike[kind] += level == NOTE or cause.startswith((_REPEAT, _LEFT_OUT))
            if alike[kind] <= _MOST_ALIKE_NOTES:
                lines.append(str(InputError(self.path, line, f"{level}: {cause}")))
        for kind, count in alike.items():
            if (more := count - _MOST_ALIKE_NOTES) > 0:
                lines.append(f"and {more:,} more lines with {kind.removeprefix(_LEFT_OUT)}")
        corpus, levels = self.corpus, Counter(finding.level for finding in self.findings)
        lines += [
            ", ".join(f"{level}s: {levels[level]:,}" for level in (ERROR, WARNING, NOTE)),
            "",
            f"layout: {corpus.layout}, sentences: {len(corpus):,}, "
            f"predicates: {len(corpus.predicates):,}, arguments: {len(corpus.arguments):,}",
        ]
        width = max(map(len, self.role_counts), default=0)
        lines += [f"  {role:{width}} {count:8,}" for role, count in self.role_counts.items()]
        return "\n".join(lines)


def check_file(path: StrPath, treebank: StrPath | None = None) -> CorpusReport:
    faults, batches, findings = Faults(path, listing=True), [], []
    try:
        for batch in stream_file(
            faults, Reading(unparsed=True, treebank=treebank), may_be_text=True
        ):
            if not isinstance(batch, RoleCorpus):
                break
            batches.append(batch)
    except InputError as error:
        if error.line is None:
            raise
        findings.append(Diagnostic(error.line, ERROR, f"{error.cause}; the rest was not read"))
    corpus = joined(batches)
    if not len(corpus.arguments) and not findings and not faults.errors:
        findings.append(Diagnostic(None, ERROR, "has no labelled arguments; see docs/formats.md"))
    findings += [Diagnostic(line, ERROR, cause) for line, cause in faults.errors.items()]
    findings += [Diagnostic(line, NOTE, cause) for line, cause in dict.fromkeys(faults.slips)]
    for what, lines in faults.omissions.items():
        findings += [Diagnostic(line, WARNING, f"{_LEFT_OUT}{what}") for line in lines]
    findings += [Diagnostic(line, WARNING, cause) for line, cause in likely_typos(corpus)]
    findings += [Diagnostic(line, WARNING, cause) for line, cause in _doubts(corpus)]
    return CorpusReport(path, sorted(findings, key=lambda finding: finding.line or 0), corpus)


def _doubts(corpus: RoleCorpus) -> Iterator[tuple[int | None, str]]:
    trees = corpus.trees
    if trees.line_numbers is None:
        return
    lines = trees.line_numbers.tolist()
    if is_masked(trees):
        yield None, f"the words are masked, so {NEEDS_WORDS}"
        return
    if (headless := trees.head == NO_HEAD).any():
        yield trees.first_line(headless), "the words have no heads, so training needs a parser"
    for word in np.flatnonzero(trees.form.satisfies(_SPREADSHEET_ERROR.fullmatch)).tolist():
        yield lines[word], f"{trees.form[word]} is a spreadsheet's error, in place of a word"
    firsts: dict[int, int] = {}
    for sentence, key in enumerate(sentence_keys(trees).tolist()):
        start, stop = trees.offsets[sentence : sentence + 2].tolist()
        if key and stop - start >= _SHORTEST_REPEAT and firsts.setdefault(key, sentence) < sentence:
            is_same = corpus.frames(sentence) == corpus.frames(firsts[key])
            cause = f"{_REPEAT} {lines[trees.offsets[firsts[key]]]}"
            yield lines[start], cause if is_same else f"{cause}, with other labels"
