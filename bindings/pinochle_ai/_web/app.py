"""The routes, and who may use them."""

import secrets
import threading
from collections import OrderedDict
from pathlib import Path
from typing import Any

import flask
from werkzeug.datastructures import ImmutableMultiDict
from werkzeug.exceptions import HTTPException

from pinochle_ai._web.desk import Desk
from pinochle_ai._web.pages import render

LARGEST_REQUEST = 16_000_000
_LARGEST_FIELD = 2_000_000
_MOST_DESKS = 32
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app(file: Path | None, token: str) -> flask.Flask:
    """Each browser tab starts on `file`. Without the token, one gets only the empty page."""
    app = flask.Flask(__name__)
    app.config |= {
        "TRUSTED_HOSTS": ["127.0.0.1", "localhost"],
        "MAX_CONTENT_LENGTH": LARGEST_REQUEST,
        "MAX_FORM_MEMORY_SIZE": _LARGEST_FIELD,
    }
    desks: OrderedDict[str, Desk] = OrderedDict()
    one_at_a_time = threading.Lock()

    def new_desk() -> Desk:
        desk = Desk()
        if file is not None:
            desk.open_file(file)
        return desk

    new_desk()  # so that a bad file is refused at the terminal

    @app.before_request
    def refuse_other_origins() -> None:
        request = flask.request
        own = request.host_url.rstrip("/")
        if request.headers.get("Origin", None if request.method == "POST" else own) != own:
            flask.abort(403, "Only the table's own page may use it.")

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> tuple[dict[str, Any], int]:
        return {"error": error.description}, error.code or 500

    @app.get("/")
    def page() -> str:
        return render("page.html.jinja")

    @app.get("/style.css")
    def style() -> flask.Response:
        return flask.Response(render("style.css"), mimetype="text/css")

    @app.post("/do")
    def obey() -> tuple[dict[str, Any], int]:
        if not secrets.compare_digest(flask.request.headers.get("X-Token", "").encode(), token.encode()):
            flask.abort(403, "Open the address that `pinochle serve` has printed. Your games are saved.")
        form, upload = flask.request.form, flask.request.files.get("file")
        with one_at_a_time:
            try:
                key, command, notice = form.get("desk", ""), form.get("do", "").partition(":")[0], {}
                is_behind = key not in desks or form.get("revision") != str(desks[key].revision)
                if is_behind and command not in ("show", "link"):
                    # Newer tabs have pushed its table out, or a copy of the tab has moved on.
                    form, upload = ImmutableMultiDict({"do": "show"}), None
                    notice = {
                        "notice": "This tab was out of date, so that did nothing. Your games are saved."
                    }
                if key not in desks:
                    desks[key := secrets.token_urlsafe()] = new_desk()
                desks.move_to_end(key)
                if len(desks) > _MOST_DESKS:
                    desks.popitem(last=False)
                reply = desks[key].obey(form, (upload.filename or "", upload.read()) if upload else None)
                return reply | notice | {"desk": key, "revision": desks[key].revision}, 200
            except (ValueError, OSError, ImportError) as error:
                return {"error": str(error)}, 400

    return app
