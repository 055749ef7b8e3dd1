"""Write the synthetic corpus, laid out like the benchmark's data folder."""

import json
from collections.abc import Iterator
from pathlib import Path
from random import Random

from clausewise.demo import words
from clausewise.demo.english import EnglishRealiser
from clausewise.demo.folder import write_demo_files
from clausewise.demo.german import GermanRealiser
from clausewise.demo.layout import BITEXT_SIZES, EXTRA_SIZE, ROLE_SIZES, TREEBANK_SIZE
from clausewise.demo.lexicon import FRAMES, USUAL_ROLES, DemoLexicon, load_lexicon
from clausewise.demo.meaning import Author
from clausewise.files import StrPath
from clausewise.settings.methods import Seeded

Sentence = list[words.Node]


def pairs(lexicon: DemoLexicon, seed: int, name: str) -> Iterator[dict[str, Sentence]]:
    """Sentence pairs by language, without end. Each name has a stream of its own."""
    random = Random(f"{seed} {name}")
    author = Author(lexicon, random, other_domain=name.endswith("ood"))
    english, german = EnglishRealiser(random), GermanRealiser(random)
    while True:
        clause = author.sentence()
        yield {"en": english.sentence(clause), "de": german.sentence(clause)}


def planted_mapping(lexicon: DemoLexicon) -> dict[str, object]:
    """English roles' German counterparts: the usual ones, and the exceptions by German sense."""
    exceptions = {verb.sense: FRAMES[verb.frame][1] for verb in lexicon.verbs}
    return {
        "synthetic": True,
        "usual": USUAL_ROLES,
        "by_predicate": {sense: roles for sense, roles in exceptions.items() if roles},
    }


def _trees(sentences: list[Sentence], with_roles: bool = False) -> list[str]:
    return [line for each in sentences for line in words.conllu(each, with_roles)]


def _bitext_files(lexicon: DemoLexicon, seed: int) -> Iterator[tuple[str, list[str]]]:
    # One stream without repeats, so that no test sentence is also a training sentence.
    stream, seen = pairs(lexicon, seed, "bitext"), set()
    for part, size in BITEXT_SIZES.items():
        chosen: list[dict[str, Sentence]] = []
        while len(chosen) < size:
            pair = next(stream)
            if (german := words.text(pair["de"])) not in seen:
                seen.add(german)
                chosen.append(pair)
        for language in ("en", "de"):
            sentences = [pair[language] for pair in chosen]
            yield f"bitext/en-de/{part}.{language}.conllu", _trees(sentences)
            yield f"bitext/en-de/{part}.{language}.txt", [words.text(s) for s in sentences]
        if part == "train":
            yield "bitext/en-de/train.links", [words.links(p["en"], p["de"]) for p in chosen]


def write_demo(folder: StrPath, seed: int = Seeded.seed) -> None:
    """Write every file of the demo under `folder`. The same seed gives the same bytes."""
    lexicon = load_lexicon()
    files = dict(_bitext_files(lexicon, seed))

    def add(name: str, language: str, size: int, with_roles: bool = False) -> None:
        stream = (pair[language] for pair in pairs(lexicon, seed, name))
        if with_roles:
            stream = (sentence for sentence in stream if any(word.sense for word in sentence))
        files[f"{name}.conllu"] = _trees([next(stream) for _ in range(size)], with_roles)

    for language, sizes in ROLE_SIZES.items():
        for part, size in sizes.items():
            add(f"roles/{language}.{part}", language, size, with_roles=True)
        add(f"treebanks/{language}.train", language, TREEBANK_SIZE)
    add("english/extra.en", "en", EXTRA_SIZE)
    files["truth.json"] = [json.dumps(planted_mapping(lexicon), ensure_ascii=False, indent=1)]
    write_demo_files(Path(folder), files)
