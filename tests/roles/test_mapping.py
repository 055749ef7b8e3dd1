import random
import re

import pytest

from clausewise.errors import InputError
from clausewise.roles.bootstrap.mapping import Statement, read_mapping


def test_a_mapping_file_as_windows_saves_it(tmp_path):
    path = tmp_path / "mapping.txt"
    path.write_bytes("\ufeff# known\r\nA0 -> x  y\r\n\r\nfear\tA0\t->\ty".encode())
    assert read_mapping(path, {"A0"}, {"x", "y"}, {"fear"}).statements == (
        Statement("A0", ("x", "y")),
        Statement("A0", ("y",), "fear"),
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ARG1 AGENT", "expected"),
        ("ARG1 ->", "expected"),
        ("ARG1 -> AGENT -> AGENT", "expected"),
        ("ARG0 -> AGENT", "mapped twice"),
        ("ARG7 -> AGENT", "source corpus has no role 'ARG7'"),
        ("fear.01 ARG1 -> AGENT", "no lemma 'fear.01'; did you mean 'fear'"),
        ("ARG1 -> AGNET", "did you mean 'AGENT'"),
    ],
)
def test_a_bad_mapping_names_its_line(tmp_path, line, cause):
    path = tmp_path / "mapping.txt"
    path.write_text(f"ARG0 -> AGENT\n{line}\n")
    with pytest.raises(InputError, match=rf"mapping.txt\D+2\b.*{cause}"):
        read_mapping(path, {"ARG0", "ARG1"}, {"AGENT"}, {"fear"})


SOURCE, TARGET, LEMMAS = {"A0", "A1", "AM-"}, {"x", "y", ">z"}, {"fear", "über"}
GOOD = "# known\nA0 -> x y\nA1->y\n\nfear A0 -> y\nÜber AM- -> >z\nfear A1 -> x\nüber A0 -> x\n"
LINE = re.compile(r"\s*(?:(\S+)\s+)?(\S+?)\s*->\s*(\S.*)", re.DOTALL)


def by_the_manual(text):
    """Each lemma and source role with its target roles; or the number of the first bad line."""
    stated = {}
    for number, line in enumerate(text.split("\n"), 1):
        if re.match(r"\s*(#|$)", line):
            continue
        if not (match := LINE.fullmatch(line)):
            return number
        lemma, role, targets = match[1] and match[1].lower(), match[2], match[3].split()
        known = lemma in {None, *LEMMAS} and role in SOURCE and TARGET.issuperset(targets)
        if not known or (lemma, role) in stated:
            return number
        stated[lemma, role] = set(targets)
    return stated


def test_fuzzed_files_are_refused_at_the_bad_line_or_read_as_they_stand(tmp_path):
    generator, path, outcomes = random.Random(0), tmp_path / "mapping.txt", set()
    pieces = ["\t", "\n", "\r\n", " ", "\u00a0", "\u2028", "\u200b", "#", "->", "-", ">", "→", ""]
    pieces += ["A0", " x", "|", "é", "9" * 300, "\nFear A0 -> x\n", "\nÜBER A1 -> y\n", "\nA0 ->"]
    for _ in range(1500):
        text = GOOD
        for _ in range(generator.randint(1, 3)):
            at = generator.randrange(len(text))
            text = text[:at] + generator.choice(pieces) + text[at + generator.choice([0, 1, 9]) :]
        path.write_bytes(text.encode())
        try:
            statements = read_mapping(path, SOURCE, TARGET, LEMMAS).statements
        except InputError as error:
            assert error.line == by_the_manual(text), text
            outcomes.add("refused")
            continue
        found = {(lemma and lemma.lower(), role): set(ours) for role, ours, lemma in statements}
        assert found == by_the_manual(text) and len(found) == len(statements), text
        outcomes.add("read")
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize("damage", [b"\0", b"\xff", b"\xc3"])
def test_bytes_that_are_not_text_are_refused_at_their_line(tmp_path, damage):
    (tmp_path / "mapping.txt").write_bytes(b"A0 -> x\nA1 -> y" + damage + b"\n")
    with pytest.raises(InputError, match=r"mapping.txt\D+2\b.*not UTF-8"):
        read_mapping(tmp_path / "mapping.txt", SOURCE, TARGET, LEMMAS)
