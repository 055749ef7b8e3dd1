"""TMX files and OPUS zips give the sentences that were put into them."""

import gzip
import lzma
import tracemalloc
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from clausewise.corpus.formats.parallel.reading import read_both_sides
from clausewise.errors import InputError
from clausewise.files import read_lines
from clausewise.library.bitexts import read_bitext

ENGLISH = ["Cats & dogs <sleep>.", "The night is dark.", "Thanks"]
FINNISH = ["Kissat & koirat <nukkuvat>.", "Yö on pimeä.", "Kiitos"]
UNITS = [{"fi": fi, "en": en} for en, fi in zip(ENGLISH, FINNISH, strict=True)]


def tmx(units, encoding="UTF-8", attribute="xml:lang", quote=escape, doctype='SYSTEM "tmx14.dtd"'):
    """A memory whose unit `i` is on line `5 + i`."""
    body = "".join(
        '<tu><prop type="x">id</prop><note>a note</note>'
        + "".join(f'<tuv {attribute}="{c}"><seg>{quote(s)}</seg></tuv>' for c, s in unit.items())
        + "</tu>\r\n"
        for unit in units
    )
    head = f'<?xml version="1.0" encoding="{encoding}"?>\r\n<!DOCTYPE tmx {doctype}>\r\n'
    return f'{head}<tmx version="1.4"><header srclang="fi"/>\r\n<body>\r\n{body}</body></tmx>'


@pytest.fixture
def stored(tmp_path):
    def store(content):
        path = tmp_path / "given"
        if isinstance(content, dict):
            with ZipFile(path, "w", ZIP_DEFLATED) as archive:
                for name, text in content.items():
                    archive.writestr(name, "\n".join(text) if isinstance(text, list) else text)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return store


MOSES = {
    "README": "Corpus Name: Books\n",
    "LICENSE": "Free\n",
    "Books.en-fi.fi": "\ufeff" + "\r\n".join(FINNISH),
    "Books.en-fi.en": ENGLISH,
    "Books.en-fi.ids": ["en/a.xml.gz\tfi/a.xml.gz\t1\t1"] * 3,
    "Books.en-fi.xml": "<cesAlign/>",
    "Books.en-fi.scores": ["1.2"] * 3,
    "__MACOSX/._Books.en-fi.en": "\0",
    "__MACOSX/._Books.en-fi.fi": "\0",
}
FORMS = {
    "plain": tmx(UNITS),
    "marked, after blank lines": "\ufeff\n\n" + tmx(UNITS),
    "undeclared": tmx(UNITS).split("\n", 2)[2],
    "UTF-16": tmx(UNITS, "UTF-16").encode("utf-16"),
    "UTF-16BE": ("\ufeff" + tmx(UNITS, "UTF-16")).encode("utf-16-be"),
    "Latin-1": tmx(UNITS, "ISO-8859-1").encode("latin-1"),
    "gzip": gzip.compress(tmx(UNITS).encode()),
    "xz": lzma.compress(tmx(UNITS, "UTF-16").encode("utf-16")),
    "version 1.1": tmx(UNITS, attribute="lang"),
    "regions": tmx(
        {english: en, finnish: fi}
        for english, finnish, en, fi in zip(
            ("EN-GB", "en_US", "eng"), ("FI-FI", "fi", "fi-FI"), ENGLISH, FINNISH, strict=True
        )
    ),
    "lacking a language": tmx([{"en": "Alone"}, *UNITS, {"fi": "Yksin", "en": " "}, {}]),
    "Moses": MOSES,
    "zipped memories": {"a/1.tmx": tmx(UNITS[:1]), "a/2.TMX": tmx(UNITS[1:]), "README": ""},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_english_first(stored, form):
    assert read_bitext(stored(FORMS[form])) == (ENGLISH, FINNISH)
    assert read_bitext(stored(FORMS[form]), ("fi", "EN")) == (FINNISH, ENGLISH)


@pytest.mark.parametrize(
    ("segment", "text"),
    [
        ('A <bpt i="1">&lt;b></bpt>bo<ept i="1">&lt;/b></ept>ld one', "A bold one"),
        ('<hi type="x">Marked <hi>twice</hi></hi>.', "Marked twice."),
        ("One<ph>&lt;br/></ph>two <ph/> three<ph/>.", "One two three."),
        ("Word<ph>{note <sub>A <bpt>i</bpt>footnote</sub>}</ph> next", "Word next"),
        ('<it pos="begin">x</it>Some<ut>{\\b}</ut>thing', "Something"),
        ("\n\t Two\n\t lines\xa0stay <![CDATA[<one>]]>\n", "Two lines\xa0stay <one>"),
        ("cafe&#x301; <!-- not this -->", "café"),
    ],
)
def test_markup_is_left_out(stored, segment, text):
    assert read_bitext(stored(tmx([{"en": segment, "fi": "x"}], quote=str)))[0] == [text]


def test_several_languages_must_be_named(stored):
    path = stored(tmx(unit | {"pt-BR": "brasileiro", "pt-PT": "europeu"} for unit in UNITS))
    for hint in (None, "pt", "sv"):
        with pytest.raises(InputError, match=r"are en, fi, pt-BR, pt-PT.*--languages en fi"):
            read_bitext(path, target=hint)
    assert read_bitext(path, target="fi") == (ENGLISH, FINNISH)
    assert read_bitext(path, ("fi", "pt_pt")) == (FINNISH, ["europeu"] * 3)
    assert read_bitext(stored(MOSES), target="finnish") == (ENGLISH, FINNISH)


BOMB = '[<!ENTITY a "aaaaaaaa"><!ENTITY b "&a;&a;&a;&a;">]'
REFUSED = {
    ":2: the entity `a`": tmx([{"en": "&b;"}], quote=str, doctype=BOMB),
    ":2: the entity `x`": tmx([{"en": "&x;"}], quote=str, doctype='[<!ENTITY x SYSTEM "given">]'),
    ":5: the entity `nbsp`": tmx([{"en": "&nbsp;"}], quote=str),
    ":5: not valid XML": tmx(UNITS, quote=str),
    ":8: not valid XML: the file ends too soon": tmx(UNITS)[:-9],
    "truncated or damaged": gzip.compress(tmx(UNITS).encode())[:-20],
    "save it as UTF-8": tmx(UNITS, "Shift_JIS"),
    "not TMX: it starts with <xliff>": '<?xml version="1.0"?><xliff/>',
    "no sentences": tmx([]),
    "no pairs in English and another language; its languages are de, fi": tmx(
        [{"de": "a", "fi": "b"}]
    ),
    "fi:3: has 2 sentences, but .*Books.en-fi.en has 3": MOSES | {"Books.en-fi.fi": FINNISH[:2]},
    "Books.en-fi.fi:2: the text is not UTF-8": MOSES | {"Books.en-fi.fi": b"a\n\xf6\nb"},
    "several bitexts": MOSES | {"EU.en-fi.en": ENGLISH, "EU.en-fi.fi": FINNISH},
    "it holds Books/xml/en/a.xml": {"Books/xml/en/a.xml": "<text/>"},
    "the zip is truncated": b"PK\3\4 and no more",
}


@pytest.mark.parametrize("message", REFUSED)
def test_faulty_files(stored, message):
    with pytest.raises(InputError, match=message):
        read_bitext(stored(REFUSED[message]))


def test_a_slide_is_reported_at_its_line(stored, demo_data):
    english, german = (read_lines(demo_data / f"bitext/en-de/train.{s}.txt") for s in ("en", "de"))
    pairs = zip(english[:400], german[:200] + german[201:401], strict=True)
    path = stored("\n" * 1000 + tmx({"en": en, "de": de} for en, de in pairs))
    with pytest.raises(InputError, match="has slid") as caught:
        read_bitext(path)
    assert abs(caught.value.line - 1205) <= 5


def test_a_slice_holds_little_of_a_memory(stored, monkeypatch):
    monkeypatch.setattr("clausewise.corpus.formats.parallel.tmx.BLOCK_BYTES", 10_000)
    path = stored(tmx({"en": f"{n}" + " word" * 50, "fi": "sana " * 50} for n in range(5000)))
    tracemalloc.start()
    sides = read_both_sides(path, wanted=slice(-3, -1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [line[:4] for line in sides.source] == ["4997", "4998"] and sides.total == 5000
    assert peak < path.stat().st_size / 5


def test_align_takes_a_zip_from_a_pipe(clausewise, stored):
    members = {"B.de-en.de": ["das Haus", "das Buch", "Buch"]}
    members["B.de-en.en"] = ["the house", "the book", "a book"]
    result = clausewise("align", "-", "--languages", "de", "en", stdin=stored(members).read_bytes())
    assert result.stdout.splitlines()[:2] == ["0-0 1-1"] * 2 and "0-1" in result.stdout.split()
