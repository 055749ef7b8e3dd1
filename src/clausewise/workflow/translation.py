"""The files and settings of a run's translation jobs."""

import os
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from clausewise.aep.variants import FULL, SLIDES, STANDARD
from clausewise.errors import ClausewiseError
from clausewise.settings.methods import Alignment, PhraseTraining, TuningSettings, select
from clausewise.translation import recipes
from clausewise.workflow.paths import RunPaths


def alignment_settings(paths: RunPaths) -> Alignment:
    settings = paths.config.alignment
    return replace(
        settings, fast_align=settings.fast_align and os.path.expanduser(settings.fast_align)
    )


class TranslationJobs:
    """The translation jobs of one run."""

    def __init__(self, paths: RunPaths) -> None:
        self._paths, self._settings = paths, paths.config.translation
        # `best` without each ingredient in turn, and tuned again from other seeds.
        lacking = [s for s, name in recipes.ABLATIONS.items() if name not in self._settings.without]
        seeds = range(1, self._settings.tuning.seeds)
        self._is_compared = paths.scores_translations and paths.config.target == "all"
        self._all_tuned = all(Path(file).exists() for file in self.tuned(*recipes.PACKAGED_SYSTEMS))
        self.ablations = lacking + [f"{recipes.RESEEDED}{seed}" for seed in seeds]

    def recipe(self, system: str) -> recipes.Recipe:
        return recipes.recipe_of(system, self._settings.without)

    def bitext(self, part: str) -> tuple[str, str, str]:
        return self._paths.aligned("de", "grow-diag-final-and", part)

    def part(self, name: str) -> str:
        """The folder of a model that `Recipe.parts` names."""
        return self._paths.result(f"models/translation/{name.replace('@', '.')}")

    def aep_models(self, variants: Iterable[str]) -> list[str]:
        return [self.part("aep-model" + f"@{one}" * (one != FULL)) for one in variants]

    def order_model(self, german: str) -> list[str]:
        return [self.part("clause-order")] if german.startswith(recipes.LEARNT) else []

    def parts(self, *systems: str) -> dict[str, str]:
        return {name: self.part(name) for s in systems for name in self.recipe(s).parts()}

    def standard_aeps(self) -> dict[str, tuple[str, ...]]:
        """Rules with the AEP models that each trains. Together, the two share much work."""
        if self._is_compared:
            return {"train_aeps": STANDARD}
        return {"train_aeps": (FULL,), "train_slides_aeps": (SLIDES,)}

    def packaged(self, asked: Collection[str]) -> tuple[str, ...]:
        """The translator's systems: only the default one, unless the others are built anyway."""
        is_compared = self._is_compared and "translator" not in asked
        if is_compared or self._all_tuned or ("all" in asked and self._paths.scores_translations):
            return recipes.PACKAGED_SYSTEMS
        return (recipes.DEFAULT_SYSTEM,)

    def packaged_parts(self, asked: Collection[str]) -> dict[str, str]:
        parts, parser = self.parts(*self.packaged(asked)), self._paths.kept_parser("de")
        return parts | ({"parser": parser[0]} if parser else {})

    def weights(self, system: str) -> str:
        return self._paths.result(f"models/translation/systems/{system}.json")

    def tuned_before(self, system: str) -> list[str]:
        """The baseline's weights, if the system leans on it for modifiers and refused sentences."""
        return [self.weights(recipes.BASELINE)] if self.recipe(system).aeps else []

    def tuned(self, *systems: str) -> list[str]:
        files = []
        for system in systems:
            files += self.tuned_before(system)
            files += [self.weights(system)] if self.recipe(system).is_tuned else []
        return list(dict.fromkeys(files))

    def phrase_settings(self) -> PhraseTraining:
        sources = self._settings.phrases, alignment_settings(self._paths)
        return select(PhraseTraining, *sources, users_links=bool(self._paths.user_links("de")))

    def tuning_settings(self, system: str) -> TuningSettings:
        without = self._settings.without if recipes.recipe_of(system).ingredients else ()
        sources = self._settings.tuning, self._settings, self._paths.config
        return select(TuningSettings, *sources, without=without)

    def outputs(self, systems: Iterable[str], suffix: str = "txt") -> dict[str, str]:
        return {one: self._paths.result(f"translations/{one}.test.{suffix}") for one in systems}

    def scored(self) -> dict[str, str]:
        """The run's own translations and then the outside ones, once their names are checked."""
        files, settings = self.outputs(recipes.SYSTEMS), self._paths.config.evaluation
        for name, path in settings.outside.items():
            if name in files:
                raise ClausewiseError(
                    f"evaluation.outside: {name!r} is one of the run's own systems"
                )
            files[name] = self._paths.data_path(path)
        for name in set(settings.human_systems) - files.keys():
            cause = f"{name!r} is not one of {', '.join(files)}"
            raise ClausewiseError(f"evaluation.human_systems: {cause}")
        return files
