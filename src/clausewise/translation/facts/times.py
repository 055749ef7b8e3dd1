"""Times of day, which languages tell in ways that do not translate word for word."""

import re
from collections.abc import Iterator

from clausewise.translation.facts.fact import Fact, words_at
from clausewise.translation.reading.line import SourceSentence
from clausewise.translation.text.languages import Clock

_SINCE = r"(?:(?P<since>\d\d?)(?P<until>(?:[.:]\d\d)?[-–])(?=\d))?"  # the start of a range


class Times:
    """A reader of one language's times, and a writer of another's."""

    def __init__(self, source: Clock, target: Clock) -> None:
        self._at, self._target = source.at, target
        hours = enumerate(source.hours.split(), 1)
        self._hours = {form: hour for hour, forms in hours for form in forms.split("/")}
        hour = "(?:{})".format("|".join([*self._hours, r"1[0-2]|[1-9]"]))
        self._patterns = [
            (re.compile(rf"(?<![\w.,:]){_SINCE}{pattern.replace('HOUR', hour)}(?!\w)"), minutes)
            for pattern, minutes in source.reads.items()
        ]

    def find(self, sentence: SourceSentence, lowered: str) -> Iterator[Fact]:
        """`lowered` is the sentence's text in lower case."""
        offset = sentence.words[0].start
        for pattern, added in self._patterns:
            for match in pattern.finditer(lowered):
                start, end = offset + match.start(), offset + match.end()
                # The period of p.m. may be the sentence's too, and in the same word.
                span = words_at(sentence, start, end) or words_at(sentence, start, end + 1)
                if span and (text := self._written(match, added)):
                    yield self._with_preposition(
                        sentence, Fact(*span, [(_since(match) + text).split()])
                    )

    def _with_preposition(self, sentence: SourceSentence, time: Fact) -> Fact:
        """No phrase may span a time, so none could tell which sense the word before it has."""
        before = sentence.tree.forms[time.start - 1].lower() if time.start else None
        if before != self._at or not self._target.at:
            return time
        return Fact(time.start - 1, time.end, [[self._target.at, *time.wordings[0]]])

    def _written(self, match: re.Match[str], added: int) -> str | None:
        found, mark = match.groupdict(), "." if re.search(r"\d\.\d", match[0]) else ":"
        said, target = found["hour"] or "", self._target
        hour, minute = self._hours.get(said) or int(said), int(found.get("minute") or 0)
        if hour > 24 or minute > 59:
            return None
        if found.get("am") or found.get("pm"):
            hour = hour % 12 + 12 * bool(found.get("pm"))
        if added:
            hour, minute = divmod(hour * 60 + minute + added, 60)
            hour = hour or 12
        if added and minute == 30 and target.half_past:
            return target.half_past.format(hour=target.hours.split()[hour - 1])
        if not (added or found.get("minute")) and target.hour and 0 < hour <= 12:
            return target.hour.format(hour=hour)
        return target.time.format(hour=hour, minute=f"{minute:02}", mark=mark)


def _since(match: re.Match[str]) -> str:
    """The start of a range. In `9-11 pm` it is after noon too, but not in `9-5 pm`."""
    if not match["since"]:
        return ""
    hour = int(match["since"])
    is_late = match.groupdict().get("pm") and hour <= int(match["hour"]) % 12
    return (str(hour + 12) if is_late else match["since"]) + match["until"]
