"""The pairs of languages that a config translates between."""

from dataclasses import dataclass

from clausewise.settings.run import ENGLISH, BitextPart, Config, PairPart, PairSettings
from clausewise.translation.choice import is_aep_pair


@dataclass(frozen=True)
class Pair:
    """A direction of translation, with the name of the bitext that it learns from."""

    name: str
    source: str
    target: str
    bitext: str
    settings: PairSettings

    @property
    def languages(self) -> tuple[str, str]:
        return self.source, self.target

    def own_parts(self) -> dict[str, BitextPart]:
        """Any files of its own, as a bitext in which the target has the place of English."""
        return {name: _as_bitext(part) for name, part in self.settings.parts.items()}


def pairs_of(config: Config) -> dict[str, Pair]:
    """The config's pairs. The first is the main one, whose results have the fixed names."""
    pairs = {}
    for name, settings in (config.translators or _into_english(config)).items():
        source, target = settings.codes(name)
        shared = source if target == ENGLISH else target
        pairs[name] = Pair(
            name, source, target, f"pair-{name}" if settings.train else shared, settings
        )
    return pairs


def _into_english(config: Config) -> dict[str, PairSettings]:
    """A pair for each bitext. One with only `train` is there for the roles, in a full run."""
    pairs = [
        PairSettings(
            (code, ENGLISH), on_request=len(own.bitext.parts) == 1 and config.target != "translator"
        )
        for code, own in config.languages.items()
        if own.bitext
    ]
    pairs.sort(key=lambda pair: (pair.on_request, not is_aep_pair(pair.languages)))
    return {"-".join(pair.languages or ()): pair for pair in pairs}


def _as_bitext(part: PairPart) -> BitextPart:
    return BitextPart(
        english=part.target,
        other=part.source,
        both=part.both,
        reference=part.reference,
        english_first=not part.source_first,
        languages=part.languages and part.languages[::-1],
        start=part.start,
        stop=part.stop,
    )
