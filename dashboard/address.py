"""Where the dashboard listens, and what that allows."""

import errno
import ipaddress
import os
import socket
import sys

from kb import KbError

DEFAULT_PORT = 8501


def is_loopback(host: str) -> bool:
    """Judged by the text alone: any other name may lead anywhere.

    >>> is_loopback("localhost"), is_loopback("::1"), is_loopback("0.0.0.0"), is_loopback("")
    (True, True, False, False)
    """
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def is_read_only(host: str, asked: bool | None) -> bool:
    """There is no login, so a dashboard that others can reach stores nothing unless its owner says so."""
    return not is_loopback(host) if asked is None else asked


def listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host.strip("[]"), DEFAULT_PORT if port is None else port), family=family)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) != errno.EADDRINUSE:
            raise KbError(f"cannot listen on {host!r}: {getattr(error, 'strerror', error)}") from error
        if port is not None:
            raise KbError(f"port {port} is in use; choose another with --port, or leave it out") from error
    return listen(host, 0)


def url_of(host: str, port: int) -> str:
    """
    >>> url_of("::1", 8501), url_of("0.0.0.0", 80)
    ('http://[::1]:8501', 'http://localhost:80')
    """
    host = host.strip("[]")
    name = "localhost" if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}"


def has_display() -> bool:
    """Without one, a browser would be a text browser that takes over the terminal."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
