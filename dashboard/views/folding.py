"""Folding trajectories: the timeline, the contact map of any frame, and the pathway that runs share."""

from functools import partial

import streamlit as st

from kb import FoldingResult, KnowledgeBase, TrajectoryOptions
from kb.api.folding.files import contact_picture, timeline_picture
from kb.core import counted
from kb.dashboard.parts import jobs, table, text, uploads
from kb.dashboard.parts.uploads import Upload
from kb.dashboard.site import Site


def show(site: Site) -> None:
    runs = [run.id for run in reversed(site.catalog.runs.values()) if run.kind == "folding"]
    heading = st.container()
    if not site.read_only:
        with st.expander("Analyse trajectories", expanded=not runs):
            _upload(site)
        jobs.outcome("folding")
    if not runs:
        with heading:
            text.heading("Folding")
            text.notice("No trajectories have been analysed yet. `ppikb folding TRAJECTORY...` stores some.")
        return
    asked = st.query_params.get("run")
    run_id = st.selectbox("Analysis", runs, runs.index(asked) if asked in runs else 0, width=250)
    analysis = site.recall(site.kb.folding.stored, run_id)
    result = analysis.result
    with heading:
        proteins = [text.link(name, "protein", id=name) for name in analysis.proteins]
        text.heading("Folding", run_id, [counted(len(result.runs), "trajectory", "trajectories"), *proteins])
    text.notes(analysis.notes)

    text.section("Timeline")
    st.image(site.recall(_timeline, site.kb, run_id), width="stretch")
    table.downloads("timeline", {kind: partial(_timeline, site.kb, run_id, kind) for kind in ("svg", "pdf")})
    _contact_map(site, run_id, result)
    text.section("Events")
    table.show(result.events, "folding events", empty="No motif lasts long enough to be an event.")
    text.section("Pathway", "the states that all trajectories pass, in order")
    if result.pathway.steps.empty:
        text.remark("A pathway needs two or more trajectories that share some states.")
    else:
        table.show(result.pathway.stages(), "folding pathway")
    table.show(result.pathway.agreement, "folding agreement")
    text.section("Frequent patterns", "spatial object association patterns")
    table.show(result.soaps, "folding patterns", empty="No pattern is frequent.")


@st.fragment
def _contact_map(site: Site, run_id: str, result: FoldingResult) -> None:
    text.section("Contact map")
    drawing, controls = st.columns(2, gap="medium")
    with controls:
        name = st.selectbox("Trajectory", result.runs)
        frames = result.runs[name].frame_numbers
        frame = st.slider("Frame", 0, frames[-1], frames[-1], frames.step) if len(frames) > 1 else 0
        table.show(result.runs[name].contacts(frame), "contacts", empty="This frame has no contacts.")
    drawing.image(site.recall(_contacts, site.kb, run_id, name, frame), width=480)


def _timeline(kb: KnowledgeBase, run_id: str, kind: str = "png") -> bytes:
    return timeline_picture(kb.folding.stored(run_id).result, kind)


def _contacts(kb: KnowledgeBase, run_id: str, name: str, frame: int) -> bytes:
    return contact_picture(kb.folding.stored(run_id).result, name, frame)


def _upload(site: Site) -> None:
    with st.form("trajectories", border=False):
        files = st.file_uploader(
            "Multi-model PDB or mmCIF files; or XTC or DCD files with one structure as their topology",
            accept_multiple_files=True,
        )
        native = st.file_uploader("The native structure, if you have it")
        with st.container(horizontal=True):
            protein = st.text_input("Protein (`--protein`)", width=200).strip() or None
            chain = st.text_input("Chain (`--chain`)", placeholder="the longest", width=150).strip() or None
            stride = st.number_input("Every nth frame (`--stride`)", 1, value=1, width=200)
        if not st.form_submit_button("Analyse", type="primary"):
            return
    if not files:
        text.problem("choose a trajectory first")
        return
    trajectories, natives = [Upload.of(file) for file in files], [Upload.of(native)] if native else []

    def work(kb: KnowledgeBase) -> None:
        reading = TrajectoryOptions(chain=chain, stride=stride)
        with uploads.saved(trajectories) as paths, uploads.saved(natives) as targets:
            kb.folding.analyze(*paths, reading=reading, native=next(iter(targets), None), protein=protein)

    jobs.start(site, "folding", work)
