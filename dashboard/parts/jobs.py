"""Long work in a thread of its own, so that it goes on while the visitor browses or leaves."""

import logging
from collections.abc import Callable
from threading import Lock, Thread
from typing import Any

import streamlit as st

from kb import KbError, KnowledgeBase
from kb.dashboard.parts import text
from kb.dashboard.site import Site

POLL_SECONDS = 0.5
_ONE_AT_A_TIME = Lock()  # each method already uses every core


class Job:
    def __init__(self, site: Site, work: Callable[[KnowledgeBase], Any]) -> None:
        self.message, self.fraction = "Waiting for another job to finish", 0.0
        self.result: Any = None
        self.error = ""
        kb = KnowledgeBase(site.kb.home, site.kb.connection, self._report)
        self.thread = Thread(target=self._run, args=(kb, work), daemon=True)
        self.thread.start()

    def _report(self, message: str, fraction: float | None) -> None:
        self.message, self.fraction = message, min(max(fraction or 0.0, 0.0), 1.0)

    def _run(self, kb: KnowledgeBase, work: Callable[[KnowledgeBase], Any]) -> None:
        with _ONE_AT_A_TIME, kb:
            self._report("Starting", None)
            try:
                self.result = work(kb)
            except KbError as error:
                self.error = str(error)
            except Exception as error:  # nobody else would tell the visitor that the thread has died
                logging.getLogger(__name__).exception("A job failed")
                self.error = f"the job failed with a {type(error).__name__}; the dashboard's terminal has the details"


def start(site: Site, name: str, work: Callable[[KnowledgeBase], Any], stores: bool = True) -> None:
    """`work` must not call Streamlit. Everything that the dashboard stores comes through here."""
    if stores and site.read_only:
        raise KbError("this dashboard is read-only")
    if not running(name):
        st.session_state[f"job_{name}"] = Job(site, work)


def running(name: str) -> bool:
    job = st.session_state.get(f"job_{name}")
    return job is not None and job.thread.is_alive()


def outcome(name: str) -> Any:
    """The result of the visitor's last job of this name. Until there is one, its progress or its error is shown."""
    job = st.session_state.get(f"job_{name}")
    if job is None:
        return None
    if job.thread.is_alive():
        _watch(job)
        return None
    if job.error:
        text.problem(job.error)
    return job.result


@st.fragment(run_every=POLL_SECONDS)
def _watch(job: Job) -> None:
    if not job.thread.is_alive():
        st.rerun()
    text.remark(f"{job.message} …")
    st.progress(job.fraction)
