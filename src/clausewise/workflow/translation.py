"""The files and settings of a run's translation jobs."""

import os
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from clausewise.aep.variants import FULL, SLIDES, STANDARD
from clausewise.errors import ClausewiseError
from clausewise.settings.methods import Alignment, LanguageModelSettings, TuningSettings, select
from clausewise.settings.translators import TranslatorTraining
from clausewise.translation import recipes
from clausewise.translation.choice import why_not, with_baseline
from clausewise.workflow.pairs import Pair
from clausewise.workflow.paths import RunPaths, is_text

SIDES = ("source", "target")


def alignment_settings(paths: RunPaths) -> Alignment:
    settings = paths.config.alignment
    return replace(
        settings, fast_align=settings.fast_align and os.path.expanduser(settings.fast_align)
    )


class PairFolders:
    """Where the jobs of one pair write. Its name may be a wildcard."""

    def __init__(self, paths: RunPaths, name: str) -> None:
        self._paths, self.name = paths, name

    def words(self, portion: str, side: str) -> str:
        """A side of one of `Portions`, or its `links` if the user gave any."""
        return self._paths.result(f"corpora/pairs/{self.name}/{portion}.{side}.parquet")

    def portion(self, portion: str) -> list[str]:
        return [self.words(portion, side) for side in (*SIDES, "links")]

    def links(self, portion: str = "train") -> str:
        return self._paths.result(f"alignments/pairs/{self.name}/{portion}.parquet")

    def aligned(self, portion: str = "train") -> list[str]:
        return [*self.portion(portion)[:2], self.links(portion)]

    def part(self, name: str) -> str:
        """The folder of a model that `Recipe.parts` names."""
        return self._paths.result(f"models/translation/{self.name}/{name.replace('@', '.')}")

    def aep_models(self, variants: Iterable[str]) -> list[str]:
        return [self.part("aep-model" + f"@{one}" * (one != FULL)) for one in variants]

    def weights(self, system: str) -> str:
        return self.part(f"systems/{system}.json")


class PairJobs(PairFolders):
    """The jobs of one pair."""

    def __init__(self, paths: RunPaths, pair: Pair, is_main: bool) -> None:
        super().__init__(paths, pair.name)
        self.pair, self.is_main, self._settings = pair, is_main, paths.config.translation
        self.parts_given = list(paths.all_bitexts[pair.bitext])
        self.is_scored = "test" in self.parts_given
        self.parses_source = self._parses_source()
        self.systems = self._systems()
        self.has_aeps = any(name in recipes.AEP_SYSTEMS for name in self.systems)
        self.is_compared = self.is_scored and paths.config.target == "all"
        self._all_tuned = all(Path(file).exists() for file in self.tuned(*self._packable()))

    def _imported(self, side: str) -> list[str]:
        return [self._paths.imported_side(self.pair.bitext, side, p) for p in self.parts_given]

    def _parses_source(self) -> bool:
        """Whether the source has trees: it was given as trees, or its language is parsed anyway."""
        if not is_text(self._imported(self.pair.source)[0]):
            return True
        if self.pair.settings.parse is not None:
            return self.pair.settings.parse
        own = self._paths.config.languages.get(self.pair.source)
        return bool(own and (own.parser or own.roles))

    def _systems(self) -> tuple[str, ...]:
        """Those asked for; or else, to compare them, all that the main pair's data allows."""

        def lack(system: str) -> str | None:
            return why_not(system, self.pair.languages, (self.parses_source, True))

        for cause in filter(None, map(lack, asked := self.pair.settings.systems)):
            raise ClausewiseError(f"translators.{self.name}.systems: {cause}")
        if asked:
            return with_baseline(asked)
        if not (self.is_main and self.is_scored):
            return (recipes.BASELINE,) * self.is_scored + (recipes.DEFAULT_SYSTEM,)
        return tuple(name for name in recipes.SYSTEMS if not lack(name))

    def _packable(self) -> tuple[str, ...]:
        if self.pair.settings.systems:
            return self.systems
        return tuple(name for name in self.systems if name in recipes.PACKAGED_SYSTEMS)

    def packaged(self, asked: Collection[str]) -> tuple[str, ...]:
        """The translator's systems: the default one, unless others are named or built anyway."""
        is_compared = self.is_compared and "translator" not in asked
        if self.pair.settings.systems or is_compared or self._all_tuned or "all" in asked:
            return self._packable()
        return (recipes.DEFAULT_SYSTEM,)

    def source(self, part: str) -> str:
        """A part's source, as the translator is to get it."""
        side = self._paths.bitext_trees if self.parses_source else self._paths.imported_side
        return side(self.pair.bitext, self.pair.source, part)

    def sides(self, part: str) -> list[str]:
        """A part's source and target, if it was given. Only AEPs need trees for the target."""
        if part not in self.parts_given:
            return []
        side = self._paths.bitext_trees if self.has_aeps else self._paths.imported_side
        return [self.source(part), side(self.pair.bitext, self.pair.target, part)]

    def test_text(self, language: str) -> str:
        return self._paths.bitext_text(self.pair.bitext, language, "test")

    def user_links(self) -> list[str]:
        return [links] if (links := self._paths.user_links(self.pair.bitext)) else []

    def links_are_flipped(self) -> bool:
        return self.pair.source != self._paths.codes(self.pair.bitext)[0]

    def monolingual(self) -> list[str]:
        if not self.pair.settings.monolingual:
            return []
        imported = self._paths.imported_monolingual(self.pair.target)
        return list(map(self._paths.trees, imported) if self.has_aeps else imported)

    def arpa(self) -> list[str]:
        """The config's one ARPA file is in the main pair's target language."""
        arpa = self._settings.language_model.arpa
        is_for_it = self.pair.target == next(iter(self._paths.pairs.values())).target
        return [self._paths.data_path(arpa)] if arpa and is_for_it else []

    def glossary(self) -> list[str]:
        return [self._paths.data_path(file)] if (file := self.pair.settings.glossary) else []

    def retraining(self) -> list[str]:
        """The files for training again on pairs that were held back, if any may have been."""
        if "dev" in self.parts_given:
            return []
        return [*self.portion("whole"), self.words("tuning", "target"), *self.monolingual()]

    def recipe(self, system: str) -> recipes.Recipe:
        return recipes.recipe_of(system, self._settings.without)

    def parts(self, *systems: str) -> dict[str, str]:
        return {name: self.part(name) for s in systems for name in self.recipe(s).parts()}

    def packaged_parts(self, asked: Collection[str]) -> dict[str, str]:
        parts, source = self.parts(*self.packaged(asked)), self.pair.source
        has_parser = any(map(is_text, self._imported(source))) or self._paths.names_parser(source)
        keeps = self.parses_source and has_parser
        return parts | ({"parser": self._paths.parser_folder(source)} if keeps else {})

    def tuned_before(self, system: str) -> list[str]:
        """The baseline's weights, if the system leans on it for modifiers and refused sentences."""
        return [self.weights(recipes.BASELINE)] if self.recipe(system).aeps else []

    def tuned(self, *systems: str) -> list[str]:
        files = []
        for system in systems:
            files += self.tuned_before(system)
            files += [self.weights(system)] if self.recipe(system).is_tuned else []
        return list(dict.fromkeys(files))

    def settings(self) -> TranslatorTraining:
        return select(
            TranslatorTraining,
            self._settings,
            self._paths.config,
            language_model=self.language_model_settings(),
            alignment=alignment_settings(self._paths),
            users_links=bool(self.user_links()),
            systems=self.systems,
        )

    def language_model_settings(self) -> LanguageModelSettings:
        return replace(self._settings.language_model, arpa=next(iter(self.arpa()), None))

    def tuning_settings(self, system: str) -> TuningSettings:
        settings = self.settings().of_tuning()
        return settings if recipes.recipe_of(system).ingredients else replace(settings, without=())

    def translator(self) -> str:
        return self._paths.result("models/translator" + f"s/{self.name}" * (not self.is_main))

    def outputs(self, systems: Iterable[str], suffix: str = "txt") -> dict[str, str]:
        folder = "translations" + f"/{self.name}" * (not self.is_main)
        return {one: self._paths.result(f"{folder}/{one}.test.{suffix}") for one in systems}

    def scored(self) -> dict[str, str]:
        """The pair's own translations and then any outside ones, once their names are checked."""
        files = self.outputs(self.systems)
        for name, path in self._paths.config.evaluation.outside.items() if self.is_main else ():
            if name in recipes.SYSTEMS:
                cause = f"{name!r} is one of the run's own systems"
                raise ClausewiseError(f"evaluation.outside: {cause}")
            files[name] = self._paths.data_path(path)
        return files

    def test_files(self) -> dict[str, Any]:
        """The fields of `TestedPair`."""
        return {
            "name": self.name,
            "languages": self.pair.languages,
            "source": self.source("test"),
            "reference": self.test_text(self.pair.target),
            "bitext": self.aligned(),
            "summary": self._paths.summary("bitext", self.pair.bitext, "train"),
            "systems": self.scored(),
        }


class TranslationJobs:
    """The translation jobs of one run."""

    def __init__(self, paths: RunPaths) -> None:
        self._paths, settings = paths, paths.config.translation
        self.any_pair = PairFolders(paths, "{pair}")
        self.pairs = {
            name: PairJobs(paths, pair, is_main=not place)
            for place, (name, pair) in enumerate(paths.pairs.items())
        }
        self.main = next(iter(self.pairs.values()), None)
        self.tested = [jobs for jobs in self.pairs.values() if jobs.is_scored]
        self.by_default = [j for j in self.pairs.values() if not j.pair.settings.on_request]
        # `best` without each ingredient in turn, and tuned again from other seeds.
        lacking = [s for s, name in recipes.ABLATIONS.items() if name not in settings.without]
        seeds = range(1, settings.tuning.seeds)
        self.ablations = lacking + [f"{recipes.RESEEDED}{seed}" for seed in seeds]

    def of_job(self, function: Callable[[PairJobs, Any], Any]) -> Callable[[Any], Any]:
        """A function of a job's wildcards, from one that also takes its pair."""
        return lambda w: function(self.pairs.get(w.get("pair"), self.main), w)  # type: ignore[arg-type]

    def standard_aeps(self) -> dict[str, tuple[str, ...]]:
        """Rules with the AEP models that each trains. Together, the two share much work."""
        if self.main and self.main.is_compared and self.main.has_aeps:
            return {"train_aeps": STANDARD}
        return {"train_aeps": (FULL,), "train_slides_aeps": (SLIDES,)}

    def judged(self) -> dict[str, str]:
        """The two translations on the sheet for judges; none if the run lacks the usual two."""
        if not (self.main and self.main.is_scored):
            return {}
        files, wanted = self.main.scored(), self._paths.config.evaluation.human_systems
        for name in set(wanted) - files.keys():
            if wanted == type(self._paths.config.evaluation).human_systems:
                return {}
            cause = f"{name!r} is not one of {', '.join(files)}"
            raise ClausewiseError(f"evaluation.human_systems: {cause}")
        return {name: files[name] for name in wanted}

    def pair_tables(self) -> dict[str, tuple[str, list[PairJobs]]]:
        """The tables that take `TestedPair`s, each with its step and its pairs."""
        tables = {}
        if self.main and self.main.is_scored:
            tables["table_meaning"] = "table_meaning", [self.main]
        if any(not one.is_main for one in self.tested):
            tables["table_pairs"] = "table_pairs", self.tested
            tables["table_pairs_meaning"] = "table_meaning", self.tested
        return tables

    def tables(self) -> tuple[list[str], list[str]]:
        """The tables that are built by default, and those built on request."""
        usual: list[str] = []
        optional: list[str] = []
        if (main := self.main) and main.is_scored:
            own = ["table_bleu", "table_meaning"] + ["table_aep"] * main.has_aeps
            optional += ["ablations_aep"] * main.has_aeps
            optional += ["ablations_translation"] * (recipes.DEFAULT_SYSTEM in main.systems)
            (usual if main in self.by_default else optional).extend(own)
        if "table_pairs" in self.pair_tables():
            is_usual = all(jobs in self.by_default for jobs in self.tested)
            (usual if is_usual else optional).extend(["table_pairs", "table_pairs_meaning"])
        return usual, optional


def files_of(tested: Iterable[PairJobs]) -> list[str]:
    """All that the tables of these pairs read."""
    files = []
    for own in (jobs.test_files() for jobs in tested):
        files += [own["source"], own["reference"], own["summary"], *own["bitext"]]
        files += own["systems"].values()
    return files
