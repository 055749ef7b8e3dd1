"""What a run builds by default and on request, and which of its files its pages read."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from clausewise.translation.recipes import DEFAULT_SYSTEM, SYSTEMS
from clausewise.workflow.paths import RunPaths
from clausewise.workflow.roles import RoleJobs
from clausewise.workflow.translation import TranslationJobs

_EXPLAINED_SYSTEMS = [name for name, facts in SYSTEMS.items() if facts.is_explained] + [
    DEFAULT_SYSTEM
]


class Targets:
    """The targets that the config has data for."""

    def __init__(self, paths: RunPaths) -> None:
        self._paths, self._roles = paths, RoleJobs(paths)
        self._jobs = jobs = TranslationJobs(paths)
        self._compared = next(
            (one for one in jobs.by_default if one.is_main and one.is_scored), None
        )
        self._translations = self._compared.scored() if self._compared else {}
        usual, on_request = jobs.tables()
        tables = [*self._roles.tables(), *usual, *on_request]
        ablations = [name for name in tables if "ablations" in name]
        self._optional = [n for n in tables if n in (*ablations, *on_request, "table_suggest")]
        standard = [name for name in tables if name not in self._optional]
        for name in set(paths.config.report.extra_tables) - set(self._optional):
            choices = ", ".join(self._optional) or "none"
            raise ClausewiseError(f"report.extra_tables: no table `{name}`; this run has {choices}")
        self._shown = [*standard, *paths.config.report.extra_tables]
        others = [f"models/roles/{language}" for language in paths.roles]
        others += ["tables/role_f1.tsv"] * bool(self._roles.scored)
        if self._roles.measured:
            others += ["tables/role_scores.tsv", "figures/figure4.svg", "figures/figure4.pdf"]
        self.has_sheet = bool(jobs.judged() and self._compared)
        others += ["human_eval/.drawn"] * self.has_sheet
        # All of the default run but its report, which gives the time and memory of these.
        self.before_report = self._files(standard) + list(map(paths.result, others))
        for one in jobs.by_default:
            self.before_report.append(one.translator())
            self.before_report += one.outputs(one.systems).values() if one.is_scored else ()
        self.ablations = self._files(ablations)

    def model(self, target: str) -> list[str]:
        """The folders of the target `labeller` or `translator`."""
        if target == "labeller" and not self._paths.roles:
            raise ClausewiseError("a labeller needs a corpus: set `languages.CODE.roles.train`")
        if target == "translator" and not self._jobs.pairs:
            cause = "needs a bitext: set `languages.CODE.bitext.train`, or list `translators`"
            raise ClausewiseError(f"a translator {cause}")
        if target == "labeller":
            return self._roles.labellers()
        return [one.translator() for one in self._jobs.by_default or self._jobs.pairs.values()]

    def _files(self, tables: Iterable[str]) -> list[str]:
        return [file for name in tables for file in self._paths.table_files(name)]

    def report_sources(self) -> dict[str, Any]:
        """The file fields of `clausewise.report.page.run.Run`."""
        paths, sources = self._paths, self._sources(self._shown)
        details = [paths.result(f"roles/{code}/details.json") for code in self._roles.measured]
        if main := self._compared:
            explained = main.outputs((s for s in main.systems if s in _EXPLAINED_SYSTEMS), "jsonl")
            sources |= {
                "source_file": main.test_text(main.pair.source),
                "reference_file": main.test_text(main.pair.target),
                "explanation_files": list(explained.values()),
            }
        return sources | {"role_detail_files": details}

    def results_page_sources(self, asked: Collection[str]) -> dict[str, Any]:
        """The same for the results page, which also shows tables that exist or are `asked` for."""
        stems = {Path(target).stem for target in asked}
        built = [
            name
            for name in self._optional
            if name in stems
            or ("ablations" in stems and "ablations" in name)
            or Path(self._paths.table_files(name)[0]).exists()
        ]
        return self._sources(self._shown + built)

    def _sources(self, tables: list[str]) -> dict[str, Any]:
        sources: dict[str, Any] = {
            "table_files": [self._paths.table_files(name)[-1] for name in dict.fromkeys(tables)],
            "summary_files": self._paths.summaries(),
            "translation_files": self._translations,
        }
        if self._roles.scored:
            sources["f1_file"] = self._paths.result("tables/role_f1.tsv")
        scores = {"role_score_file": self._paths.result("tables/role_scores.tsv")}
        return sources | (scores if self._roles.measured else {})

    def page_inputs(self, sources: dict[str, Any]) -> list[str]:
        found = list(self.before_report)
        for files in sources.values():
            listed = files.values() if isinstance(files, dict) else files
            found += [listed] if isinstance(listed, str) else listed
        return found

    def manifest(self, sources: dict[str, Any]) -> dict[str, Any]:
        config = self._paths.config
        run = {"name": config.name, "synthetic": config.synthetic}
        run |= {"data_notes": config.report.data_notes}
        run |= {"languages": self._compared.pair.languages} if self._compared else {}
        return run | sources | {"benchmark_folder": self._paths.result("benchmarks")}
