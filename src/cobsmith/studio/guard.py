"""Who may talk to the studio, and the headers that keep strangers' text inert.

The token keeps out other users and other sites. The Host check defeats DNS rebinding. The Origin
check keeps out pages on other local ports, to which a browser sends even a SameSite cookie.
"""

from hmac import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_NO_TOKEN = (
    "This page belongs to a cobsmith studio, and needs that studio's key. The key changes at each "
    "launch. Start cobsmith Studio again, which opens the right page, or use the whole address "
    "that the studio showed when it last started."
)


class Guard:
    def __init__(self, app: ASGIApp, *, token: str, port: int, largest_form: int) -> None:
        self._app = app
        self._token = token
        self._largest_form = largest_form
        # Cookies ignore ports, so two studios need two names.
        self._cookie = f"cobsmith-{port}"
        suffix = "" if port == 80 else f":{port}"
        self._hosts = {f"127.0.0.1{suffix}", f"localhost{suffix}"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        refusal = self._refusal(request)
        gives_cookie = refusal is None and self._is_token(request.query_params.get("token"))

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
                if gives_cookie:
                    cookie = f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Strict"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        headers = request.headers
        host = headers.get("host", "").lower()
        if host not in self._hosts:
            return _plain(403, "The studio answers only under its own address.")
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return _plain(403, "The studio answers only its own pages.")
        offered = (request.query_params.get("token"), request.cookies.get(self._cookie))
        if not any(map(self._is_token, offered)):
            return _plain(403, _NO_TOKEN)
        # An upload is counted as it arrives. Any other body is read whole, so must state its size.
        if request.method != "PUT" or not request.url.path.startswith("/drops/"):
            size = int(headers.get("content-length", 0))
            if size > self._largest_form or "transfer-encoding" in headers:
                return _plain(413, "This is more text than an add-on may hold.")
        return None

    def _is_token(self, offered: str | None) -> bool:
        return compare_digest((offered or "").encode(errors="replace"), self._token.encode())


def _plain(status: int, text: str) -> Response:
    return Response(text, status, media_type="text/plain")
