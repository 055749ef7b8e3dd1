"""The web application: who may ask, what every answer carries, and how errors are told."""

from importlib.resources import files
from urllib.parse import urlsplit

import msgspec
from flask import Flask, Response, abort, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from clausewise.annotation.project import Project
from clausewise.annotation.records import ConflictError, StorageError
from clausewise.annotation.web.routes import api
from clausewise.errors import ClausewiseError

# Any port goes with these, as a tunnel may end on another.
_LOCAL_NAMES = {"127.0.0.1", "localhost", "::1"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_STATUSES: dict[type[Exception], int] = {
    ConflictError: 409,
    StorageError: 507,
    OSError: 507,
    ClausewiseError: 400,
    msgspec.DecodeError: 400,
    UnicodeError: 400,
}


def create_app(project: Project) -> Flask:
    app = Flask(__name__)
    # PropBank's inventory is thousands of files.
    app.config.update(PROJECT=project, MAX_FORM_PARTS=50_000, MAX_CONTENT_LENGTH=256 << 20)
    app.before_request(_refuse_strangers)
    app.after_request(_protected)
    app.register_blueprint(api)
    app.register_error_handler(HTTPException, _explained)
    for kind in _STATUSES:
        app.register_error_handler(kind, _explained)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/colours.css")
    def colours() -> Response:
        sheet = files("clausewise.report") / "page" / "templates" / "colours.css"
        return Response(sheet.read_bytes(), mimetype="text/css")

    @app.get("/project")
    def identity() -> dict[str, str]:
        return {"id": project.id, "name": project.name}

    return app


def _refuse_strangers() -> None:
    """Refuse another site's requests, and a foreign name that was made to point here."""
    headers = request.headers
    if "Host" not in headers or urlsplit(request.host_url).hostname not in _LOCAL_NAMES:
        abort(403, "This page answers only at 127.0.0.1 and localhost.")
    # A link to the page may be followed from anywhere: its site sees nothing of the answer.
    if (request.method, request.path, headers.get("Sec-Fetch-Dest")) == ("GET", "/", "document"):
        return
    own = f"{request.scheme}://{request.host}"
    is_own_site = headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
    if not is_own_site or headers.get("Origin", own) != own:
        abort(403, "Requests from other sites are refused.")


def _protected(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _explained(error: Exception) -> ResponseReturnValue:
    if isinstance(error, HTTPException):
        return {"error": error.description}, error.code or 500
    status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
    return {"error": str(error)}, status
