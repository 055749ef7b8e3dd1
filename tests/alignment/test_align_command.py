from clausewise.corpus.links import read_links
from clausewise.files import write_lines

PAIRS = [
    ("das Haus", "the house"),
    ("", ""),
    ("das Buch", "the book"),
    ("ja", ""),
    ("ein Buch", "a book"),
]
LINKS = "0-0 1-1\n\n0-0 1-1\n\n0-0 1-1\n"


def write_sides(folder):
    paths = folder / "de.txt", folder / "en.txt.gz"
    for path, lines in zip(paths, zip(*PAIRS, strict=True), strict=True):
        write_lines(path, lines)
    return paths


def test_two_files_then_one_stream_through_the_saved_aligner(clausewise, tmp_path):
    assert clausewise("align", *write_sides(tmp_path), "--save", tmp_path / "m").stdout == LINKS
    again = clausewise("align", "-", "--aligner", tmp_path / "m", stdin="Haus ein ||| a house\n")
    assert again.stdout == "0-1 1-0\n"


def test_unequal_sides_leave_no_output(clausewise, tmp_path):
    source, target = write_sides(tmp_path)
    write_lines(source, ["das Haus"])
    result = clausewise("align", source, target, "-o", tmp_path / "links")
    assert result.returncode == 1 and "has 5 sentences" in result.stderr
    assert "Traceback" not in result.stderr and not (tmp_path / "links").exists()


def test_options_that_contradict_each_other(clausewise):
    result = clausewise("align", "-", "--aligner", "a", "--save", "b")
    assert result.returncode == 1 and "--aligner" in result.stderr


def test_the_users_own_links_are_kept_as_they_are(step, tmp_path):
    write_lines(tmp_path / "own", ["0-1", "", "1-0 1-1", "", ""])
    output = tmp_path / "links.parquet"
    sides = dict(zip(("english", "other"), write_sides(tmp_path), strict=True))
    step("alignment.import_links", **sides, links="own", intersection=output, grown=output)
    assert list(read_links(output)) == [[(0, 1)], [], [(1, 0), (1, 1)], [], []]
