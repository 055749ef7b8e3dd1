"""Where the workflow keeps each variant of the AEP model."""

from collections.abc import Iterable

from clausewise.aep.variants import ABLATIONS, FULL, SLIDES
from clausewise.workflow.options import repeated
from clausewise.workflow.translation import TranslationPaths

STANDARD, ABLATED = (SLIDES, FULL), ABLATIONS


class AepPaths(TranslationPaths):
    def model(self, variant: str) -> str:
        return self.part("aep-model" if variant == FULL else f"aep-model@{variant}")

    def models(self, variants: Iterable[str]) -> list[str]:
        return [self.model(variant) for variant in variants]

    def options(self, folders: Iterable[str]) -> list[str]:
        variants = {self.model(variant): variant for variant in STANDARD + ABLATED}
        return repeated("--model", (f"{variants[str(folder)]}={folder}" for folder in folders))
