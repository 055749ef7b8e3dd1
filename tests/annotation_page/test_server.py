"""Whom the server answers, and the command that starts it."""

import io
import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest

from clausewise.annotation.web import server
from clausewise.annotation.web.app import create_app


@pytest.fixture
def client(project):
    client = create_app(project).test_client()
    client.environ_base["HTTP_CLAUSEWISE_PROJECT"] = project.id
    return client


NEW_ROLE = {"name": "Place", "description": "", "revision": None, "key": "1"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:8642", "Origin": "http://127.0.0.1:8642"}, 200),
        # A tunnel ends on another port.
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "[::1]:9000", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example:8642"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8642", "Origin": "http://localhost:8888"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Clausewise-Project": "another"}, 412),
    ],
)
def test_only_the_page_itself_may_change_the_project(client, project, headers, status):
    if "Clausewise-Project" in headers:
        client.environ_base.pop("HTTP_CLAUSEWISE_PROJECT")
    assert client.post("/api/define_role", json=NEW_ROLE, headers=headers).status_code == status
    assert len(project.roles().roles) == 3 + (status == 200)


def test_another_site_may_link_to_the_page_and_no_more(client):
    def status(path, kind, **more):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": kind, **more}
        return client.get(path, headers=headers).status_code

    assert status("/", "document") == 200
    assert status("/", "document", Host="other.example") == 403
    assert (status("/", "iframe"), status("/project", "document")) == (403, 403)
    policy = client.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("show", b"{"),
        ("show", b'{"sentence": "one"}'),
        ("show", b'{"sentence": 99}'),
        ("show", b'{"sentence": -1}'),
        ("label", b'{"text": "\xff"}'),
        ("choices", b'{"sentence": 0, "predicate": 3, "word": 99}'),
        ("export", b'{"to": "../up"}'),
        ("export", b'{"to": "up", "path": "text.conllu"}'),
        ("save_model", b'{"folder": "."}'),
    ],
)
def test_a_bad_request_is_told_why(client, name, body):
    response = client.post(f"/api/{name}", data=body)
    assert response.status_code == 400
    assert response.json["error"]


def test_a_bad_inventory_goes_by_its_own_name(client, tmp_path):
    upload = {"files": (io.BytesIO(b"<frameset>\n<predicate>"), "../käydä.xml")}
    response = client.post("/api/import_frames", data=upload)
    assert response.status_code == 400
    assert response.json["error"].startswith("../käydä.xml:2")


def test_frame_files_may_have_any_names(client, project):
    frameset = '<frameset><predicate lemma="sent"><roleset id="send.1{}"/></predicate></frameset>'
    files = [
        (io.BytesIO(frameset.format(number).encode()), name)
        for number, name in enumerate(["发送.xml", "أرسل.xml", "SEND.XML", "send.xml"])
    ]
    assert client.post("/api/import_frames", data={"files": files}).status_code == 200
    senses = {choice.name for choice in project.sense_choices(0, 3)}
    assert senses == {"send.10", "send.11", "send.12", "send.13"}


def test_a_busy_port(clausewise, text, tmp_path, monkeypatch):
    with server.listen(0) as taken:
        port = taken.getsockname()[1]
        result = clausewise("annotate", tmp_path / "work", "--text", text, "--port", port)
        assert (result.returncode, (tmp_path / "work").exists()) == (1, False)
        assert result.stderr.startswith(f"error: port {port} is in use")
        monkeypatch.setattr(server, "USUAL_PORTS", [port])
        with server.listen(None) as other:
            assert other.getsockname()[1] != port


@contextmanager
def running(*arguments):
    """The command's process, and a function that makes the page's requests."""
    command = [sys.executable, "-m", "clausewise", "annotate", *map(str, arguments), "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A shell's background job ignores Ctrl-C, and its children would inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, text=True, preexec_fn=heed, **pipes) as process:
        try:
            url, fetch = process.stdout.readline().strip(), build_opener(ProxyHandler({})).open
            assert url.startswith("http://127.0.0.1:"), process.stderr.read()
            headers = {"Clausewise-Project": json.load(fetch(f"{url}project"))["id"]}

            def ask(name, **body):
                request = Request(f"{url}api/{name}", json.dumps(body).encode(), headers)
                return json.load(fetch(request))

            yield process, ask
        finally:
            process.kill()


def test_a_killed_server_goes_on_where_it_stopped(text, tmp_path):
    with running(tmp_path / "work", "--text", text) as (process, ask):
        sockets = psutil.Process(process.pid).net_connections()
        assert [one.laddr.ip for one in sockets if one.status == "LISTEN"] == ["127.0.0.1"]
        view = ask("show", sentence=None)["sentence"]
        place = {"sentence": view["id"], "revision": view["revision"], "key": "1"}
        edited = ask("edit", edit={"kind": "AddPredicate", "predicate": 1}, **place)["sentence"]
    with running(tmp_path / "work") as (process, ask):
        assert ask("show", sentence=None)["sentence"] == edited != view
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), "Traceback" in process.stderr.read()) == (0, False)
