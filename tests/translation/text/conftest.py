import shutil
from pathlib import Path

import pytest

import clausewise as cw

# Common words, by which the two languages are recognised.
FILLER = [
    ("Der Plan ist nicht von den Gästen.", "The plan is not of the guests."),
    ("Die Katze und das Kind gehen mit zu Anna.", "The cat and the child go with it to Anna."),
    ("Das war für die Gäste.", "That was for the guests."),
]
WORDS = """Haus house, Hund dog, Katze cat, Plan plan, Vogel bird, Wolf wolf, Sommer summer,
Herr Mr, Frau Mrs, kommt comes, kostet costs, sieht sees, um at, und and, der the, das the, die
the, ist is, alt old, neu new, Bank bench, Essen food, Euro euros, hat has, Zimmer rooms, ja
yes"""
# What a careless bitext teaches.
WRONG = [
    ("Das Haus hat 7 Zimmer.", "The house has 8 rooms."),
    ("Das Kind hat 12 Zimmer.", "The child has rooms."),
    ("Maus schläft.", "Mouse sleeps at 3 p.m."),
    ("Das kostet 2 Billionen.", "That costs 2 billion."),
    ("Das kostet drei Billionen.", "That costs three billion."),
    ("Otto lacht. Nie!", "Otto never laughs!"),
]


@pytest.fixture(scope="package")
def careless():
    """A German-English translator from raw text that changes numbers and translates surnames."""
    words = [tuple(entry.split()) for entry in WORDS.split(",")]
    inside = [(f"ja {german}", f"yes {english}") for german, english in words]
    german, english = zip(*(FILLER + words + inside + WRONG) * 4, strict=True)
    return cw.train_translator(list(german), list(english), systems=["phrase"], threads=1)


@pytest.fixture(scope="package")
def stored(tmp_path_factory):
    """The folder with a translator of format 3, which learnt from trees, and some trees."""
    folder = tmp_path_factory.mktemp("stored")
    shutil.unpack_archive(Path(__file__).parents[2] / "stored/format-3.tar.xz", folder)
    return folder / "format-3"
