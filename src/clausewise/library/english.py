"""The English data that is used where the user names no source."""

from clausewise.corpus.formats.download import PublicFile

_COMMIT = "b955f2aa8295834fcd0256c131de641116a8443a"

PROPBANK = PublicFile(
    "en_ewt-up-train.conllu",
    f"https://raw.githubusercontent.com/UniversalPropositions/UP-1.0/{_COMMIT}"
    "/UP_English-EWT/en_ewt-up-train.conllu",
    "sha256:7be88e3ba470f65277582f05fa596805dd095a23477142a75db7f0f5190d5355",
    16_395_831,
    "English PropBank roles on the English Web Treebank, from Universal Propositions 1.0",
    "CDLA-Sharing-1.0, made from data under CC BY-SA 4.0",
)
"""Its trees were made by people, so it is the English parser's treebank too."""
