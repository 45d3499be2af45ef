"""Streamlit behind a server of our own making, which keeps everything on this machine."""

import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
import uvicorn
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.responses import FileResponse, PlainTextResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.web.bootstrap import load_config_options

from kb import KnowledgeBase, cytoscape_script
from kb.dashboard.address import is_loopback
from kb.dashboard.app import main
from kb.dashboard.site import Site

MAX_UPLOAD_MB = 2000
MAX_SHARED_UPLOAD_MB = 50  # a read-only dashboard takes only hit lists
# The browser itself then refuses to load anything from another host.
CONTENT_POLICY = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'"

# These win over a user's own Streamlit configuration.
SETTINGS = {
    "browser.gatherUsageStats": False,
    "server.headless": True,
    "server.showEmailPrompt": False,
    "server.enableAgentApi": False,
    "server.enableCORS": True,
    "server.enableXsrfProtection": True,
    "server.enableStaticServing": False,
    "server.baseUrlPath": "",
    "server.fileWatcherType": "none",
    "global.developmentMode": False,
    "client.toolbarMode": "minimal",
    "client.showErrorDetails": "type",
    "client.showErrorLinks": False,
    "runner.postScriptGC": False,  # a full collection after each click would walk every cached table
    "logger.level": "warning",
    "theme.base": "light",
    "theme.primaryColor": "#0b6e8a",
    "theme.textColor": "#1c2733",
    "theme.secondaryBackgroundColor": "#f1f4f7",
    "theme.baseFontSize": 15,
}


class SameSiteOnly:
    """Refuses what other web sites ask of the dashboard through a visitor's browser.

    Streamlit would judge a foreign origin by asking an outside service for this machine's address; none gets that far.
    """

    def __init__(self, app: ASGIApp, loopback: bool) -> None:
        self.app, self.loopback = app, loopback

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"], headers["Referrer-Policy"] = CONTENT_POLICY, "same-origin"
            await send(message)

        if scope["type"] == "lifespan" or self.allows(Headers(scope=scope)):
            await self.app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            refusal = "Open the dashboard at the address that it printed. A proxy must pass on the Host header."
            await PlainTextResponse(refusal, 403)(scope, receive, send)

    def allows(self, headers: Headers) -> bool:
        host, origin = headers.get("host", ""), headers.get("origin")
        try:
            # A foreign name that resolves to this machine would make its site the dashboard's own origin.
            if self.loopback and not is_loopback(urlsplit(f"//{host}").hostname or ""):
                return False
            return origin is None or urlsplit(origin).netloc == host
        except ValueError:
            return False


def serve(kb: KnowledgeBase, listener: socket.socket, host: str, read_only: bool, ready: Callable[[], None]) -> None:
    """Until interrupted. The database and Cytoscape.js are made ready first, so that a failure shows at once."""
    kb.datasets()
    script, site = cytoscape_script(kb.progress), Site(kb, read_only)
    load_config_options(SETTINGS | {"server.maxUploadSize": MAX_SHARED_UPLOAD_MB if read_only else MAX_UPLOAD_MB})

    @asynccontextmanager
    async def lifespan(app: Any) -> AsyncIterator[None]:
        ready()
        yield

    app = st.App(
        partial(main, site),
        lifespan=lifespan,
        routes=[Route("/cytoscape.min.js", lambda request: FileResponse(script))],
        middleware=[Middleware(SameSiteOnly, loopback=is_loopback(host))],
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)).run([listener])
