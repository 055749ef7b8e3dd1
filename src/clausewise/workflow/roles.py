"""The files and settings of a run's role jobs."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from clausewise.settings.methods import Labels, RoleExperiment, RoleTraining, TierExperiment, select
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
        self.work_cache = paths.result("cache")
        # The languages whose F1 is measured, and those of them that are in the paper's tables.
        self.scored = [
            code
            for code in paths.roles
            if self.language(code).evaluation and not (code == "en" and paths.role_languages)
        ]
        self.measured = [
            code
            for code in paths.role_languages
            if code in self.scored and paths.roles[code].paper_tables
        ]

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

    def tier_files(self, code: str, tier: str = "best") -> PairFiles | LanguageFiles:
        """What a tier learns from and is measured on."""
        target = self.language(code)
        if tier != "best" and not self._config.best.encoder.out_of_domain:
            target.evaluation.pop("ood", None)
        if code not in self._paths.role_languages:
            return target
        return replace(self.pair(code, evaluated=False), target=target)

    def encoder_corpora(self, code: str) -> dict[str, list[str]]:
        """What else the encoder tier learns: English roles, and gold trees less the held-out."""
        paths, owner = self._paths, self._paths.parser_owner(code)
        # Another English corpus may hold this one's test sentences.
        is_foreign = "en" in paths.roles and code.partition("-")[0] != "en"
        return {
            "english": [paths.role_corpus("en", "train")] if is_foreign else [],
            "treebank": [paths.treebank_file(owner)] if paths.given_treebanks(owner) else [],
            "held_out": [paths.given_roles(code, part) for part in paths.role_parts(code)[1:]],
        }

    def derived_frames(self, code: str) -> list[str]:
        wanted = self._paths.roles[code].derive_frames
        return [self._paths.result(f"roles/{code}/frames.tsv")] if wanted else []

    def labellers(self) -> list[str]:
        """The models of the target `labeller`. English is only the source, unless it is alone."""
        codes = [code for code in self._paths.roles if code != "en"] or self._paths.roles
        return [self._paths.result(f"models/roles/{code}") for code in codes]

    def measurement(self, code: str, experiment: str) -> str:
        return self._paths.result(f"roles/{code}/{experiment}.parquet")

    def measurements(self, experiments: Sequence[str]) -> list[str]:
        return [self.measurement(code, name) for code in self.measured for name in experiments]

    def scores(self, code: str, job: str) -> str:
        return self._paths.result(f"roles/{code}/{job}.f1.tsv")

    def tier_measurements(self) -> list[str]:
        return [self.measurement(code, job) for code in self.measured for job in self._jobs(code)]

    def tier_scores(self) -> list[str]:
        return [self.scores(code, job) for code in self.scored for job in self._jobs(code)]

    def _jobs(self, code: str) -> list[str]:
        """The jobs that measure a language's tiers. The slow tier has one for each size."""
        encoding = self._config.best.encoder
        usual = [
            size
            for size in self._sizes(code)
            if size in ("all", self._config.roles.projection_size)
            or int(size) <= encoding.largest_size
        ]
        sizes = dict.fromkeys(encoding.sizes.get(code, usual) if encoding.enabled else ())
        return ["best", *(f"best-encoder.{size}" for size in sizes)]

    def _sizes(self, code: str) -> list[Labels]:
        design = self._config.roles
        none = [0] * (self._paths.roles[code].source_scheme and code in self._paths.role_languages)
        sampled = {design.projection_size, *design.curve_sizes, *design.f1_sizes}
        return [*none, *sorted(sampled), "all"]

    def tables(self) -> dict[str, list[str]]:
        """The files that each table is computed from; only those that some language is in."""
        measured, best = self.measurements, self.tier_measurements()
        tables = {
            "table1": measured(["projection"]),
            "table2": measured(["projection"]),
            "table3": measured(["symmetric"]),
            "table4": measured(["projection", "oracle"]),
            "table_roles": measured(["projection"]) + best,
            "table_role_sizes": measured(["projection", "curve"]) + best,
            "table_identification": [self.scores(code, "best") for code in self.measured],
            "table_suggest": measured(["annotation"]),
            "table_role_ablations": measured(["best", "best-ablations"]),
        }
        tables = dict.fromkeys(["table_f1", "table_f1_sizes"], self.tier_scores()) | tables
        return {name: files for name, files in tables.items() if files}

    def settings(self, experiment: str) -> RoleExperiment:
        used = {name: getattr(self._config.roles, name) for name in _USED[experiment]}
        return RoleExperiment(seed=self._config.seed, **used)

    def tier_settings(self, code: str) -> TierExperiment:
        own = {"sizes": tuple(self._sizes(code)), "beside_paper": code in self.measured}
        return select(TierExperiment, self._config.roles, self._config, **own)

    def ablation_settings(self) -> TierExperiment:
        return select(TierExperiment, self._config.roles, self._config, curve_sizes=())

    def encoder_settings(self, code: str, labels: str) -> TierExperiment:
        settings = self.tier_settings(code)
        samples = min(settings.samples, self._config.best.encoder.samples)
        size: Labels = "all" if labels == "all" else int(labels)
        return replace(settings, tier="best-encoder", sizes=(size,), samples=samples)

    def model_settings(self) -> RoleTraining:
        used = {
            name: getattr(self._config.roles, name) for name in _USED[self._config.roles.method]
        }
        return RoleTraining(seed=self._config.seed, **used)

    def encoder_files(self) -> list[str]:
        """The files of an encoder that is given as a folder."""
        return sorted(str(file) for file in Path(self.encoder).glob("*") if file.is_file())
