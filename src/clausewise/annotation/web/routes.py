"""The page's requests. Each is one or two calls to the project, and none names a path."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from flask import Blueprint, Response, abort, current_app, request
from werkzeug.utils import secure_filename

from clausewise.annotation.project import Project
from clausewise.annotation.records import Among, Edit, SentenceView
from clausewise.corpus.formats.suffixes import Target
from clausewise.errors import ClausewiseError, InputError

api = Blueprint("api", __name__, url_prefix="/api")
Answer = dict[str, Any]


def route(function: Callable[..., Any]) -> Callable[..., Any]:
    """Serve the function under its name. Its parameters after the project are the JSON body."""
    _, *parameters = inspect.signature(function).parameters.values()
    fields = [(parameter.name, parameter.annotation) for parameter in parameters]
    body = msgspec.defstruct("Body", fields, forbid_unknown_fields=True)

    @api.post(f"/{function.__name__}")
    @wraps(function)
    def view() -> Response:
        project = current_app.config["PROJECT"]
        # No form on another site can set a header. It also stops a tab left from another project.
        if request.headers.get("Clausewise-Project") != project.id:
            abort(412, "Another project is now served at this address.")
        arguments = msgspec.json.decode(request.get_data(), type=body) if fields else body()
        answer = function(project, **msgspec.structs.asdict(arguments))
        return Response(msgspec.json.encode(answer), mimetype="application/json")

    return function


def _showing(project: Project, sentence: SentenceView | None) -> Answer:
    return {"sentence": sentence, "progress": project.progress()}


@route
def show(project: Project, sentence: int | None) -> Answer:
    return _showing(project, project.next() if sentence is None else project.sentence(sentence))


@route
def edit(project: Project, sentence: int, revision: int, edit: Edit, key: str) -> Answer:
    return _showing(project, project.edit(sentence, revision, edit, key))


@route
def accept(project: Project, sentence: int, revision: int, key: str) -> Answer:
    project.accept(sentence, revision, key)
    return _showing(project, project.next())


@route
def skip(project: Project, sentence: int, revision: int, key: str) -> Answer:
    project.skip(sentence, revision, key)
    return _showing(project, project.next())


@route
def discard(project: Project, sentence: int, revision: int, key: str) -> Answer:
    return _showing(project, project.discard(sentence, revision, key))


@route
def flag(project: Project, sentence: int, revision: int, note: str | None, key: str) -> Answer:
    return _showing(project, project.flag(sentence, revision, note, key))


@route
def undo(project: Project, step: int, key: str) -> Answer:
    sentence = project.undo(step, key)
    return {"roles": project.roles()} if sentence is None else _showing(project, sentence)


@route
def choices(project: Project, sentence: int, predicate: int, word: int) -> Answer:
    return {
        "roles": project.role_choices(sentence, predicate, word),
        "senses": project.sense_choices(sentence, word) if word == predicate else [],
        "span": project.suggested_span(sentence, predicate, word),
    }


@route
def roles(project: Project) -> Answer:
    return {"roles": project.roles()}


@route
def define_role(
    project: Project, name: str, description: str, revision: int | None, key: str
) -> Answer:
    return {"roles": project.define_role(name, description, revision=revision, key=key)}


@route
def rename_role(project: Project, name: str, to: str, revision: int, key: str) -> Answer:
    return {"roles": project.rename_role(name, to, revision, key)}


@route
def merge_roles(project: Project, name: str, into: str, revision: int, key: str) -> Answer:
    return {"roles": project.merge_roles(name, into, revision, key)}


@route
def remove_role(project: Project, name: str, revision: int, key: str) -> Answer:
    return {"roles": project.remove_role(name, revision, key)}


@route
def import_frames(project: Project) -> Answer:
    """Takes the uploaded files of an inventory: one table, or any number of XML files."""
    uploads = request.files.getlist("files")
    if len(uploads) != 1:
        uploads = [upload for upload in uploads if str(upload.filename).lower().endswith(".xml")]
    if not uploads:
        raise ClausewiseError("choose one table of frames, or PropBank's XML files")
    with TemporaryDirectory() as folder:
        names = {}
        for number, upload in enumerate(uploads):
            path = Path(folder, secure_filename(f"{number}-{str(upload.filename)[-60:]}".lower()))
            upload.save(path)
            names[path] = str(upload.filename)
        try:
            return {"roles": project.import_frames(path if len(uploads) == 1 else folder)}
        except InputError as error:
            name = names.get(Path(error.path), "the inventory")
            raise InputError(name, error.line, error.cause) from None


@route
def search(project: Project, query: str, role: str | None, among: Among, offset: int) -> Any:
    return project.search(query, role=role, among=among, offset=offset)


@route
def disagreements(project: Project) -> Any:
    return project.disagreements()


@route
def progress(project: Project) -> Any:
    return project.progress()


@route
def label(project: Project, text: str) -> Any:
    return project.label(text)


@route
def export(project: Project, to: Target) -> Answer:
    suffix = "up.conllu" if to == "up" else to
    with TemporaryDirectory() as folder:
        path = Path(folder, f"corpus.{suffix}")
        warnings = project.export(path, to)
        text = path.read_bytes().decode()
    return {"name": f"{project.name}.{suffix}", "text": text, "warnings": warnings}


@route
def save_model(project: Project) -> Answer:
    return {"folder": str(project.save_model().resolve()), "warnings": project.model_warnings()}
