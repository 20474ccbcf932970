"""Let in only this machine's browser, with the token, from the page itself."""

import secrets
from http import HTTPStatus

from flask import Flask, Response, abort, redirect, request
from werkzeug.wrappers import Response as AnyResponse

#: Any port will do, so that the page can be forwarded through SSH.
HOSTS = ["127.0.0.1", "localhost"]
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """The secrets of one run. No cookie holds them, as it would go to every port of the host."""

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(24)
        #: Stands for the token once. Other users can read the command line that opens a browser.
        self.ticket = secrets.token_urlsafe(24)
        self._unused = [self.ticket]

    def protect(self, app: Flask) -> None:
        """Check every request to the app, and mark every response."""
        app.config["TRUSTED_HOSTS"] = HOSTS
        app.before_request(self._admit)
        app.after_request(_mark)

    def _admit(self) -> AnyResponse | None:
        # Reading the host also refuses one that is not trusted.
        if request.origin not in (None, f"http://{request.host}"):
            abort(HTTPStatus.FORBIDDEN, "Only the job's own page may ask for this.")
        if _matches("token", self.token):
            return None
        if _matches("ticket", self.ticket) and self._use_ticket():
            return redirect(f"/?token={self.token}")
        abort(HTTPStatus.FORBIDDEN, "Open the whole address that `liois review` printed.")

    def _use_ticket(self) -> bool:
        try:
            return bool(self._unused.pop())
        except IndexError:
            return False


def _matches(parameter: str, secret: str) -> bool:
    return secrets.compare_digest(request.args.get(parameter, "").encode(), secret.encode())


def _mark(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response
