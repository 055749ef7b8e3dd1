"""The files and settings of a run's role jobs."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from clausewise.settings.methods import RoleExperiment, RoleTraining
from clausewise.settings.run import LanguageFiles, PairFiles
from clausewise.workflow.paths import RunPaths

# A job is told only the settings that it uses, so that changing another does not rerun it.
_METHOD = ["predicate_pairs", "only_fully_aligned", "iterations", "initial_share", "rounds"]
_PROJECTING = ["samples", *_METHOD, "projection_size", "full_size", "projection_weight"]
_USED = {
    "projection": _PROJECTING,
    "oracle": _PROJECTING,
    "curve": [*_PROJECTING, "curve_sizes"],
    "symmetric": ["samples", *_METHOD, "symmetric_size", "symmetric_weight"],
    "annotation": ["samples", "projection_size", "annotation"],
    "paper": ["method", *_METHOD, "projection_weight"],
    "best": ["method"],
}


class RoleJobs:
    """The role jobs of one run. A pair goes by its language other than English."""

    def __init__(self, paths: RunPaths) -> None:
        self._paths, self._config = paths, paths.config
        self.encoder = os.path.expanduser(self._config.best.encoder.name)
        cache = self._config.best.encoder.cache or paths.result("cache/vectors")
        self.vector_cache = os.path.expanduser(cache)
        # The languages that get rows in the paper's tables.
        self.measured = [
            code
            for code in paths.role_languages
            if self.language(code).evaluation and paths.roles[code].paper_tables
        ]
        self.tiers = ["best", "best-encoder"] if self._config.best.encoder.enabled else ["best"]

    def language(self, code: str, evaluated: bool = True) -> LanguageFiles:
        paths, roles = self._paths, self._paths.roles[code]
        wanted = ["dev"] if self._config.roles.evaluate_on == "dev" else ["test", "ood"]
        parts = [part for part in paths.role_parts(code) if evaluated and part in wanted]
        return LanguageFiles(
            code,
            paths.role_corpus(code, "train"),
            {part: paths.role_corpus(code, part) for part in parts},
            True if roles.predicates == "heuristic" else roles.partial,
        )

    def pair(self, code: str, evaluated: bool = True) -> PairFiles:
        bitext = self._paths.aligned(code, self._config.roles.links)
        return PairFiles(self.language("en", evaluated), self.language(code, evaluated), bitext)

    def labellers(self) -> list[str]:
        """The models of the target `labeller`. English is only the source, unless it is alone."""
        codes = [code for code in self._paths.roles if code != "en"] or self._paths.roles
        return [self._paths.result(f"models/roles/{code}") for code in codes]

    def measurement(self, code: str, experiment: str) -> str:
        return self._paths.result(f"roles/{code}/{experiment}.parquet")

    def measurements(self, experiments: Sequence[str]) -> list[str]:
        return [self.measurement(code, name) for code in self.measured for name in experiments]

    def identification(self, code: str) -> str:
        return self._paths.result(f"roles/{code}/identification.tsv")

    def tables(self) -> dict[str, list[str]]:
        """The files that each table is computed from; none if no language is measured."""
        measured, best = self.measurements, self.measurements(self.tiers)
        tables = {
            "table1": measured(["projection"]),
            "table2": measured(["projection"]),
            "table3": measured(["symmetric"]),
            "table4": measured(["projection", "oracle"]),
            "table_roles": measured(["projection"]) + best,
            "table_role_sizes": measured(["projection", "curve"]) + best,
            "table_identification": list(map(self.identification, self.measured)),
            "table_suggest": measured(["annotation"]),
            "table_role_ablations": measured(["best", "best-ablations"]),
        }
        return tables if self.measured else {}

    def settings(self, experiment: str) -> RoleExperiment:
        used = {name: getattr(self._config.roles, name) for name in _USED[experiment]}
        return RoleExperiment(seed=self._config.seed, **used)

    def encoder_settings(self) -> RoleExperiment:
        settings, largest = self.settings("curve"), self._config.best.encoder.largest_size
        return replace(settings, curve_sizes=tuple(s for s in settings.curve_sizes if s <= largest))

    def model_settings(self) -> RoleTraining:
        used = {
            name: getattr(self._config.roles, name) for name in _USED[self._config.roles.method]
        }
        return RoleTraining(seed=self._config.seed, **used)

    def encoder_files(self) -> list[str]:
        """The files of an encoder that is given as a folder."""
        return sorted(str(file) for file in Path(self.encoder).glob("*") if file.is_file())
