"""A hit list: paste or upload it, fix its identifiers, and get what `ppikb analyze` gives."""

from dataclasses import dataclass, field, replace
from functools import partial

import pandas as pd
import streamlit as st

from kb import Analysis, KbError, ReadOptions, Selection, parse_hits
from kb.dashboard.parts import findings, text, uploads
from kb.dashboard.parts.uploads import Upload
from kb.dashboard.site import Site

FIXES_AT_ONCE = 4
MODES = {"As the table suggests": None, "As a whole ranking": True, "As hits": False}
TO_FIX = ["unmatched", "ambiguous", "other organism"]


@dataclass
class HitRequest:
    """A visitor's list. It is kept in their session, and nowhere else."""

    source: str | Upload
    options: ReadOptions = field(default_factory=ReadOptions)
    min_weight: float = 0.0
    physical: bool = False
    variants: bool = False
    ranked: bool | None = None
    within: tuple[str, ...] = ()
    sizes: tuple[int | None, int | None] = (None, None)
    bait: str = ""
    background: str = ""  # a word for one, or identifiers
    example: bool = False
    fixes: dict[str, str] = field(default_factory=dict)
    done: tuple[object, Analysis] | None = None  # the last analysis, and what it depends on
    groups: dict[str, Analysis] = field(default_factory=dict)  # those of its groups that were looked at

    def analysis(self, site: Site) -> Analysis:
        state = (site.revision, sorted(self.fixes.items()))
        if self.done is None or self.done[0] != state:
            with st.spinner("Analysing"):
                self.done, self.groups = (state, self._analyse(site)), {}
        return self.done[1]

    def _analyse(self, site: Site) -> Analysis:
        selection = Selection((), self.options.taxon, self.min_weight, self.physical, within=self.within)
        names = self.background.replace(",", " ").replace(";", " ").split()
        background = names[0] if self.background in ("network", "annotated") else names or None
        wishes: dict = {"bait": self.bait or None, "variants": self.variants, "ranked": self.ranked}
        wishes |= {"min_size": self.sizes[0], "max_size": self.sizes[1]}
        wishes |= {"corrections": self.fixes, "background": background, "options": self.options, "selection": selection}
        if isinstance(self.source, str):
            hits = parse_hits(self.source, self.options, site.kb.known_names)
            return site.kb.analyze(hits, **wishes)
        with uploads.saved([self.source]) as (path,):
            return site.kb.analyze(path, **wishes)


def show(site: Site) -> None:
    if not site.catalog.datasets:
        text.heading("Hit list")
        text.notice("A list needs loaded proteins to be compared with.", text.TO_START)
        return
    heading = st.container()
    entry, drawing = st.columns([1, 3.3], gap="medium")
    try:
        with entry:
            request = _request(site)
        if not request.source:
            raise KbError("paste some identifiers, or choose a file, and press Analyse")
        with drawing:
            analysis = request.analysis(site)
    except KbError as error:
        with heading:
            text.heading("Hit list")
        with drawing:
            text.problem(error)
        return
    with heading:
        named = request.source.name if isinstance(request.source, Upload) else ""
        text.heading("Hit list", "an example, with made-up values" if request.example else named, [analysis.summary])
    with entry:
        _fix_identifiers(site, request, analysis)
    with drawing:
        with (controls := st.container(horizontal=True, vertical_alignment="bottom")):
            shown = _chosen_group(request, analysis)
        findings.draw(site, shown, controls)
    findings.tabulate(site, shown)


def _chosen_group(request: HitRequest, analysis: Analysis) -> Analysis:
    if not analysis.groups:
        return analysis
    group = st.selectbox("Group", analysis.groups, index=None, placeholder="All, compared", width=260)
    if group is not None and group not in request.groups:
        request.groups[group] = analysis.of(group)
    return analysis if group is None else request.groups[group]


def _request(site: Site) -> HitRequest:
    state = st.session_state
    if complex_id := st.query_params.pop("complex", None):
        members = site.recall(site.kb.complexes.get, complex_id).members
        state["hit_text"] = "\n".join(members["name"])
        state["hit_request"] = HitRequest(
            state["hit_text"], ReadOptions(taxon=int(members["taxon"].mode().iat[0]) or None)
        )
    elif "hit_request" not in state:
        state["hit_text"] = site.recall(site.kb.browse.example_hits)
        state["hit_request"] = HitRequest(state["hit_text"], example=True)

    with st.form("hits", border=False):
        label, hint = "Identifiers, or a table with values", "Paste a list here"
        st.text_area(label, placeholder=hint, height=190, key="hit_text", persist_state="session")
        with st.container(horizontal=True):
            submitted = st.form_submit_button("Analyse", type="primary", on_click=_take_source)
            with st.popover("File, options"):
                st.file_uploader("A list or a table of results, in place of the text", key=_file_key())
                bait = st.text_input("Bait (`--bait`)", key="hit_bait", persist_state="session").strip()
                label, hint = "Background (`--background`)", "network, annotated, or paste the proteins"
                background = st.text_area(label, placeholder=hint, key="hit_background", persist_state="session")
                mode = st.selectbox("Test the rows", MODES, key="hit_mode", persist_state="session")
                label, hint = "Compare groups (`--by`)", "a column, or none to pool"
                by = st.text_input(label, placeholder=hint, key="hit_by", persist_state="session").strip()
                label, hint = "Only within (`--within`)", uploads.WITHIN_EXAMPLE
                within = st.text_input(label, placeholder=hint, key="hit_within", persist_state="session")
                options = uploads.table_options("hit")
                sizes = tuple(
                    st.number_input(
                        label, 1, value=None, placeholder=usual, key=f"hit_{label}", persist_state="session"
                    )
                    for label, usual in (("Smallest ranked set", "15; 3 for a complex"), ("Largest ranked set", "500"))
                )
                least = st.slider("Minimum confidence", 0.0, 1.0, 0.0, 0.05, key="hit_weight", persist_state="session")
                physical = st.checkbox("Physical interactions only", key="hit_physical", persist_state="session")
                variants = st.checkbox("All variants of complexes", key="hit_variants", persist_state="session")
    if submitted:
        changes = {
            "options": ReadOptions(by=by or None, **options),
            "min_weight": least,
            "physical": physical,
            "bait": bait,
        }
        changes |= {"background": background.strip(), "variants": variants, "ranked": MODES[mode], "sizes": sizes}
        changes["within"] = tuple(uploads.items(within))
        state["hit_request"] = replace(state["hit_request"], done=None, **changes)
    return state["hit_request"]


def _file_key() -> str:
    return f"hit_file_{st.session_state.get('hit_files', 0)}"


def _take_source() -> None:
    """A file holds until another, or pasted text, replaces it; neither lingers unseen in the form."""
    state = st.session_state
    earlier, pasted = state["hit_request"].source, state["hit_text"]
    if file := state.get(_file_key()):
        state.update(hit_request=HitRequest(Upload.of(file)), hit_text="", hit_files=state.get("hit_files", 0) + 1)
    elif pasted != earlier and (pasted.strip() or isinstance(earlier, str)):
        state["hit_request"] = HitRequest(pasted if pasted.strip() else "")


def _fix_identifiers(site: Site, request: HitRequest, analysis: Analysis) -> None:
    rows = analysis.identifiers.drop_duplicates("identifier")
    rows = rows[rows["status"].isin(TO_FIX) | rows["alias"].notna() | rows["identifier"].isin(request.fixes)]
    rows = rows.sort_values("alias", key=pd.Series.notna, kind="stable")
    if rows.empty:
        text.notice("Every identifier matched a protein.", kind="good")
        return
    text.section("Fix identifiers", f"{int(rows['status'].isin(TO_FIX).sum()):,} left")
    first = 0
    if len(rows) > FIXES_AT_ONCE:
        first = st.selectbox(
            "Which identifiers",
            range(0, len(rows), FIXES_AT_ONCE),
            format_func=lambda start: f"{start + 1} to {min(start + FIXES_AT_ONCE, len(rows))} of {len(rows):,}",
            label_visibility="collapsed",
        )
    taxon = findings.taxon_of(analysis)
    for row in rows.iloc[first : first + FIXES_AT_ONCE].itertuples():
        meanings = site.recall(site.kb.browse.meanings, row.identifier, taxon)
        labels = {protein.id: f"{protein.name}: {protein.description or protein.id}" for protein in meanings}
        if (fixed := request.fixes.get(row.identifier)) is not None:
            labels.setdefault(fixed, fixed)
        key = f"fix_{row.identifier}"
        st.session_state[key] = fixed
        with st.container(gap="xxsmall"):
            by_alias = pd.notna(row.alias) and row.status == "matched"
            text.paragraph(row.identifier, text.badge(f"alias of {row.name}" if by_alias else row.status))
            st.selectbox(
                "The protein that is meant",
                labels,
                index=None,
                format_func=partial(_label, labels),
                placeholder="Choose, or type a name",
                accept_new_options=True,
                label_visibility="collapsed",
                key=key,
                on_change=_note_fix,
                args=(request, row.identifier, key),
            )


def _label(labels: dict[str, str], choice: str) -> str:
    return labels.get(choice, choice)


def _note_fix(request: HitRequest, identifier: str, key: str) -> None:
    request.fixes.pop(identifier, None)
    if choice := st.session_state[key]:
        request.fixes[identifier] = choice
