"""The page's server. It answers only this machine, and only those who know its address."""

import io
import logging
import secrets
import socket
from bisect import bisect_left
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from flask import Blueprint, Flask, Response, abort, request, send_file
from werkzeug.exceptions import HTTPException
from werkzeug.serving import make_server

from synth.errors import InputError, SynthError
from synth.page.grid_view import positions, rows_view
from synth.page.panel_view import state_view
from synth.page.workspace import Workspace

HOST = "127.0.0.1"
LONGEST_POLL = 20  # seconds
MOST_ROWS_SENT = 500
LARGEST_UPLOAD = 200 << 20
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # the address holds the secret
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

Json = dict[str, Any]


class Server:
    def __init__(self, workspace: Workspace, port: int = 0) -> None:
        try:
            listener = socket.create_server((HOST, port))
        except OSError as error:
            raise InputError(f"cannot listen on port {port}: {error.strerror}") from None
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        with listener:
            port, secret = listener.getsockname()[1], secrets.token_urlsafe(24)
            self.address = f"http://{HOST}:{port}/{secret}/"
            self.app = _guarded_app(workspace, port, secret)
            self._server = make_server(HOST, port, self.app, threaded=True, fd=listener.fileno())

    def serve(self) -> None:
        """Until Ctrl-C."""
        self._server.serve_forever()

    def close(self) -> None:
        self._server.server_close()


def _guarded_app(workspace: Workspace, port: int, secret: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_UPLOAD
    app.json.sort_keys = False  # type: ignore[attr-defined]
    hosts = (f"{HOST}:{port}", f"localhost:{port}")

    @app.before_request
    def guard() -> None:
        host, given = request.headers.get("Host"), request.path.split("/")[1]
        if host not in hosts or request.origin not in (None, f"http://{host}"):
            abort(403, "This page answers only its own address.")
        if not secrets.compare_digest(given.encode(), secret.encode()):
            abort(403, "Open the whole address that `synth open` printed.")

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(SynthError)
    def explain(error: SynthError) -> tuple[Json, int]:
        return {"error": str(error)}, 400

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> tuple[Json, int]:
        return {"error": error.description}, error.code or 500

    page = Blueprint("page", __name__, static_folder="static", static_url_path="")
    page.add_url_rule("/", "index", lambda: page.send_static_file("index.html"))
    for add_routes in (_looking, _teaching, _taking_away):
        add_routes(page, workspace)
    app.register_blueprint(page, url_prefix=f"/{secret}")
    return app


def _looking(page: Blueprint, workspace: Workspace) -> None:
    @page.get("/state")
    def state() -> Json:
        workspace.refresh()
        workspace.wait(request.args.get("after", -1, int), LONGEST_POLL)
        return state_view(workspace)

    @page.get("/rows")
    def rows() -> Json:
        round_, start = workspace.round, max(request.args.get("start", 0, int), 0)
        shown = positions(round_, request.args.get("filter", ""))
        stop = start + min(request.args.get("count", 0, int), MOST_ROWS_SENT)
        return {"total": len(shown), "rows": rows_view(round_, shown[start:stop])}

    @page.get("/position")
    def position() -> Json:
        """Of a line among all the rows, or of the next one."""
        line = request.args.get("line", 0, int)
        return {"position": bisect_left(workspace.round.sheet.rows, (line, ()))}


def _teaching(page: Blueprint, workspace: Workspace) -> None:
    actions: dict[str, Callable[[Json], None]] = {
        "cells": lambda sent: workspace.set_cells(sent["cells"], sent.get("id")),
        "answer": lambda sent: workspace.answer(sent["cell"], sent.get("id")),
        "undo": lambda sent: workspace.undo(sent.get("id")),
        "targets": lambda sent: workspace.set_targets(sent["names"]),
        "audit": lambda sent: workspace.begin_audit(sent["epsilon"]),
        "lookup-sheet": lambda sent: workspace.add_lookup_sheet(sent["name"]),
        "remove-lookup": lambda sent: workspace.remove_lookup(sent["position"]),
        "stop": lambda _: workspace.round.stop.set(),
    }

    @page.post("/do/<action>")
    def do(action: str) -> Json:
        if action not in actions:
            abort(404)
        actions[action](request.get_json())
        return {"version": workspace.version}

    @page.post("/lookup-file")
    def lookup_file() -> Json:
        workspace.add_lookup_file(request.args["name"], request.get_data())
        return {}


def _taking_away(page: Blueprint, workspace: Workspace) -> None:
    @page.get("/code")
    def code() -> Json:
        with workspace.finished() as session:
            model, language = session.model, request.args["language"]
            if language in ("duckdb", "postgres"):
                return {"code": model.export("sql", dialect=language)}
            return {"code": model.export(language)}

    @page.get("/filled")
    def filled() -> Response:
        with workspace.finished() as session, TemporaryDirectory() as folder:
            path = Path(folder, workspace.round.sheet.filled_name)
            session.fill(path, status="status" in request.args)
            return _download(path)

    @page.get("/model")
    def model() -> Response:
        with workspace.finished() as session, TemporaryDirectory() as folder:
            path = Path(folder, f"{workspace.round.sheet.path.stem}-model.json")
            session.model.save(path)
            return _download(path)

    @page.post("/save")
    def save() -> Json:
        with workspace.finished() as session:
            warnings = workspace.round.sheet.save(session)
            workspace.refresh()
        return {"warnings": warnings}


def _download(path: Path) -> Response:
    return send_file(io.BytesIO(path.read_bytes()), as_attachment=True, download_name=path.name)
