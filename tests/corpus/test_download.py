import hashlib
import random
import re

import pytest

from clausewise.corpus.formats.download import PublicFile
from clausewise.errors import ClausewiseError

CONTENT = random.Random(0).randbytes(64 * 1024)


@pytest.fixture
def file(server, empty_cache, monkeypatch):
    monkeypatch.setattr("pooch.core.time.sleep", lambda _: None)
    server.files["roles.conllu"] = CONTENT
    checksum = f"sha256:{hashlib.sha256(CONTENT).hexdigest()}"
    url = f"{server.url}/roles.conllu"
    return PublicFile("roles.conllu", url, checksum, 3_000_000, "Some roles", "CC0")


def test_a_file_is_announced_and_fetched_once(file, server, empty_cache, capsys):
    assert file.fetch() == empty_cache / "downloads" / "roles.conllu"
    assert f"Some roles (3 MB; licence: CC0)\n  from {file.url}" in capsys.readouterr().err
    assert file.fetch().read_bytes() == CONTENT
    assert (len(server.requests), capsys.readouterr().err) == (1, "")


@pytest.mark.parametrize(("takes_ranges", "share_sent"), [(True, 1), (False, 1.5)])
def test_the_next_run_fetches_only_the_rest(file, server, monkeypatch, takes_ranges, share_sent):
    monkeypatch.setattr("clausewise.corpus.formats.download.RETRIES", 0)
    server.drops_once, server.takes_ranges = {"/roles.conllu"}, takes_ranges
    with pytest.raises(ClausewiseError):
        file.fetch()
    assert not file.path.exists()
    assert file.fetch().read_bytes() == CONTENT
    assert server.sent == share_sent * len(CONTENT)


@pytest.mark.parametrize("left", [b"wrong start", CONTENT, CONTENT + b"and more"], ids=len)
def test_a_useless_part_from_an_earlier_run_is_dropped(file, left):
    file.path.parent.mkdir(parents=True)
    file.path.with_name(".roles.conllu.part").write_bytes(left)
    assert file.fetch().read_bytes() == CONTENT


def test_a_changed_file_is_never_used(file, server):
    server.files["roles.conllu"] = CONTENT[::-1]
    with pytest.raises(ClausewiseError, match="does not match the known hash"):
        file.fetch()
    assert not file.path.exists()


def test_without_a_network_the_error_says_what_to_put_where(file, server):
    server.shutdown()
    server.server_close()
    with pytest.raises(ClausewiseError) as error:
        file.fetch()
    assert file.url in str(error.value)
    place = file.path.with_name(re.search(r"save it as .*/(\S+)", str(error.value))[1])
    assert str(place) in str(error.value)
    place.write_bytes(CONTENT[:100])
    with pytest.raises(ClausewiseError, match="is not the published file"):
        file.fetch()
    place.write_bytes(CONTENT)
    assert file.fetch() == place


def test_a_mirror_takes_the_place_of_the_address(file, server, monkeypatch):
    server.files["mirror/roles.conllu"] = CONTENT
    monkeypatch.setenv("CLAUSEWISE_MIRROR", f"{server.url}/mirror/")
    file.fetch()
    assert server.requests == ["/mirror/roles.conllu"]
