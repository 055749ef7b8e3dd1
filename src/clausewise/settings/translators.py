"""All that training one translator takes, and the smaller records that its stages take of that."""

from clausewise.settings.methods import (
    AepSettings,
    Alignment,
    ClauseModelSettings,
    PhraseTraining,
    Seeded,
    TranslationSettings,
    TuningSettings,
    record,
    select,
)


@record
class TranslatorTraining(TranslationSettings, Seeded):
    alignment: Alignment = Alignment()
    aep: ClauseModelSettings = ClauseModelSettings()
    users_links: bool = False
    systems: tuple[str, ...] = ()  # all that will share the language models

    def of_tables(self) -> PhraseTraining:
        return select(PhraseTraining, self.phrases, self.alignment, self.aep, self)

    def of_tuning(self) -> TuningSettings:
        return select(TuningSettings, self.tuning, self)

    def of_aeps(self) -> AepSettings:
        return select(AepSettings, self.aep, self)
