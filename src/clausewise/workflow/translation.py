"""Which files each translation system needs, for the workflow's rules."""

from collections.abc import Iterable
from pathlib import Path

from clausewise.translation.recipes import (
    BASELINE,
    INGREDIENTS,
    LEARNT,
    PACKAGED_SYSTEMS,
    Recipe,
    recipe_of,
)
from clausewise.workflow.config import Config
from clausewise.workflow.options import repeated


class TranslationPaths:
    def __init__(self, config: Config) -> None:
        self.settings: Config = config["translation"]
        self.folder = Path(config["results_dir"]) / "models" / "translation"

    def recipe(self, system: str) -> Recipe:
        return recipe_of(system, self.settings["without"])

    def ablations(self) -> list[str]:
        """`best` without each ingredient in turn, and tuned again from other seeds."""
        used = [name for name in INGREDIENTS if name not in self.settings["without"]]
        seeds = range(1, self.settings["tuning"]["seeds"])
        return [f"best-no-{name}" for name in used] + [f"best-seed-{seed}" for seed in seeds]

    def part(self, name: str) -> str:
        """The folder of a model that `Recipe.parts` names."""
        return str(self.folder / name.replace("@", "."))

    def system_file(self, system: str) -> str:
        return str(self.folder / "systems" / f"{system}.json")

    def order_model(self, german: str) -> list[str]:
        return [self.part("clause-order")] if german.startswith(LEARNT) else []

    def parts(self, systems: Iterable[str] = PACKAGED_SYSTEMS) -> dict[str, str]:
        return {name: self.part(name) for s in systems for name in self.recipe(s).parts()}

    def tuned_before(self, system: str) -> list[str]:
        """AEP systems lean on the baseline, for modifiers and for sentences that they refuse."""
        return [self.system_file(BASELINE)] if self.recipe(system).aeps else []

    def tuned(self, systems: Iterable[str] = PACKAGED_SYSTEMS) -> list[str]:
        files = []
        for system in systems:
            files += self.tuned_before(system)
            files += [self.system_file(system)] if self.recipe(system).is_tuned else []
        return list(dict.fromkeys(files))


def part_options(parts: dict[str, str]) -> list[str]:
    return repeated("--part", (f"{name}={folder}" for name, folder in parts.items()))
