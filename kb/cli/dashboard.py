"""`dashboard`: browse the knowledge base."""

import sys
from typing import Annotated

import typer

from kb.cli import options
from kb.cli.output import note, say


def dashboard(
    context: typer.Context,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="By default 8501, or a free one if that is taken.")
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 shares it.")] = "127.0.0.1",
    read_only: Annotated[
        bool | None,
        typer.Option(
            "--read-only/--writable", help="Store nothing: no uploads or runs. The default beyond this machine."
        ),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser, if this is a terminal.")] = True,
) -> None:
    """Browse proteins, complexes and terms, analyse a hit list, and start runs, in a browser."""
    import webbrowser

    from kb.dashboard import address, server

    kb = options.open_kb(context)
    read_only = address.is_read_only(host, read_only)
    with address.listen(host, port) as listener:
        url = address.url_of(host, listener.getsockname()[1])

        def announce() -> None:
            say(f"The dashboard is at {url}{' (read-only)' if read_only else ''}. Ctrl+C stops it.")
            sys.stdout.flush()
            if not read_only and not address.is_loopback(host):
                note("warning: it has no login, so anyone who can reach it can load and delete data")
            if browser and sys.stdout.isatty() and address.has_display():
                webbrowser.open(url)

        server.serve(kb, listener, host, read_only, announce)
