"""The demo's files and their sizes in sentences, for the generator and the workflow."""

ROLE_SIZES = {
    "en": {"train": 1200, "dev": 100, "test": 200, "ood": 200},
    "de": {"train": 800, "dev": 100, "test": 200, "ood": 200},
}
BITEXT_SIZES = {"train": 2000, "dev": 100, "test": 100}
EXTRA_SIZE = 1000
TREEBANK_SIZE = 500

DEMO_FILES = [
    *(f"roles/{name}.{part}.conllu" for name, parts in ROLE_SIZES.items() for part in parts),
    *(
        f"bitext/en-de/{part}.{language}.{suffix}"
        for part in BITEXT_SIZES
        for language in ROLE_SIZES
        for suffix in ("conllu", "txt")
    ),
    *(f"treebanks/{language}.train.conllu" for language in ROLE_SIZES),
    "bitext/en-de/train.links",
    "english/extra.en.conllu",
    "truth.json",
]
