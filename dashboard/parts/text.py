"""Text and links. Streamlit reads labels, captions and alerts as Markdown, so whatever came from a user goes here.

`Markup.format` escapes its arguments unless they are Markup themselves.
"""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import urlencode

import streamlit as st
from markupsafe import Markup, escape

from kb import Protein


def link(label: object, page: str, **parameters: object) -> Markup:
    """To a page of the dashboard.

    >>> print(link("<b>", "protein", id="a&b"))
    <a class="kb-link" href="protein?id=a%26b">&lt;b&gt;</a>
    """
    return Markup('<a class="kb-link" href="{}">{}</a>').format(address(page, **parameters), label)


def address(page: str, **parameters: object) -> str:
    return f"{page}?{urlencode(parameters, safe=':')}" if parameters else page


TO_START = link("Start on the overview", "./")


def page_of(group_id: str) -> str:
    """For the id of a complex, or of a GO term that stands in for one."""
    return "term" if group_id.startswith("GO:") else "complex"


def outside(label: str, url: str) -> Markup:
    return Markup('<a href="{}" target="_blank" rel="noopener noreferrer">{} ↗</a>').format(url, label)


def badge(label: str) -> Markup:
    return Markup('<span class="kb-badge" data-kind="{0}">{0}</span>').format(label)


def joined(parts: Iterable[object], separator: str = " · ") -> Markup:
    return escape(separator).join(escape(part) for part in parts if part)


def heading(title: str, subtitle: object = "", facts: Iterable[object] = ()) -> None:
    st.set_page_config(page_title=f"{title} · ppikb")
    layout = Markup('<div class="kb-heading"><h1>{}</h1><span>{}</span></div><p class="kb-facts">{}</p>')
    st.html(layout.format(title, subtitle or "", joined(facts)))


def section(title: object, remark: object = "") -> None:
    st.html(Markup('<div class="kb-section"><h2>{}</h2><span>{}</span></div>').format(title, remark))


def paragraph(*parts: object) -> None:
    st.html(Markup('<p class="kb-text">{}</p>').format(joined(parts, " ")))


def remark(*parts: object) -> None:
    st.html(Markup('<p class="kb-facts">{}</p>').format(joined(parts, " ")))


def notice(message: str, *parts: object, kind: str = "info") -> None:
    """A box of the kind info, good, warning or error. A `ppikb command` in the message is set as code."""
    worded = Markup(re.sub(r"`(ppikb [^`]+)`", r"<code>\1</code>", str(escape(message))))
    layout = Markup('<div class="kb-notice" data-kind="{}" role="status">{}</div>')
    st.html(layout.format(kind, joined([worded, *parts], " ")))


def problem(error: Exception | str) -> None:
    message = str(error)
    notice(re.sub(r"^[a-z]+ ", lambda word: word[0].capitalize(), message), kind="error")


def tiles(figures: Mapping[str, object]) -> None:
    tile = Markup('<div class="kb-tile"><b>{}</b><span>{}</span></div>')
    shown = (tile.format(f"{value:,}" if isinstance(value, int) else value, label) for label, value in figures.items())
    st.html(Markup('<div class="kb-tiles">{}</div>').format(joined(shown, "")))


def cards(entries: Iterable[tuple[Markup, object]]) -> None:
    shown = (Markup('<div class="kb-card">{}<span>{}</span></div>').format(*entry) for entry in entries)
    st.html(Markup('<div class="kb-tiles">{}</div>').format(joined(shown, "")))


def notes(*lists: Iterable[str]) -> None:
    """The warnings of results, as the command line prints them."""
    if said := "\n".join(dict.fromkeys(note for some in lists for note in some)):
        notice(said, link("See the runs", "runs") if "ppikb runs" in said else "", kind="warning")


def notes_on_matches(all_notes: list[str], *proteins: Protein) -> None:
    """The same. Where a typed name is only an alias, offer the search for what else it could mean."""
    for protein in proteins:
        if protein.remark:
            notice(protein.remark, link("Find another", "search", q=protein.alias or protein.name, all=1))
    notes(note for note in all_notes if all(note != protein.remark for protein in proteins))


def words(identifier: str | None) -> str:
    return (identifier or "").replace("_", " ")
