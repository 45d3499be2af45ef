"""Folding trajectories: analyse files, store what was found, and read it again."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import pandas as pd

from kb.api.area import Area, noted
from kb.errors import KbError, NotFoundError
from kb.folding.analysis import Settings, analyse
from kb.folding.packing import pack, unpack
from kb.folding.results import FoldingResult
from kb.folding.trajectory import Trajectory
from kb.graph.entries import Run
from kb.graph.layers import Edges, Nodes
from kb.graph.runs import Result
from kb.loaders.trajectories import TrajectoryOptions, read_native, read_trajectories
from kb.output.files import File
from kb.store import search
from kb.store.runs import perform
from kb.store.search import Protein
from kb.store.snapshot import Snapshot
from kb.version import __version__


@dataclass(frozen=True)
class FoldingAnalysis:
    """A result with the run that holds it, if it was stored, and the proteins that it is linked to."""

    result: FoldingResult
    run: Run | None = None
    proteins: Sequence[str] = ()  # their names

    @property
    def notes(self) -> list[str]:
        return self.result.notes

    def to_dict(self) -> dict[str, Any]:
        """The short tables."""
        result = self.result
        return {
            "run": self.run and self.run.id,
            "proteins": list(self.proteins),
            "trajectories": result.overview,
            "events": result.events,
            "types": result.types,
            "soaps": result.soaps,
            "states": result.pathway.states,
            "agreement": result.pathway.agreement,
            "stages": result.pathway.stages(),
            "notes": result.notes,
        }


class Folding(Area):
    kind = "folding"

    def analyze(
        self,
        *files: File,
        reading: TrajectoryOptions | None = None,
        settings: Settings | None = None,
        native: File | None = None,
        protein: str | None = None,
        taxon: str | int | None = None,
        name: str | None = None,
        store: bool = True,
    ) -> FoldingAnalysis:
        """Analyse runs of one protein together. With `store=False` no database is needed.

        They are linked to `protein`, else to the proteins that their files or the native structure refer to.
        """
        if not store and (protein or name):
            raise KbError("a protein or a name applies only to a result that is stored")
        reading, settings = reading or TrajectoryOptions(), settings or Settings()
        self.store.progress("Reading trajectories", None)
        runs = sorted(read_trajectories(files, reading), key=lambda run: run.name)
        target = None if native is None else read_native(native, reading.chain)
        named = [] if protein is None else [search.one_protein(self.store, protein, taxon)]
        result = analyse(runs, settings, target, self.store.progress)
        if not store:
            return FoldingAnalysis(result)
        result.notes.extend(search.remarks(*named))
        inputs = [*runs, target] if target else runs
        accessions = sorted({accession for own in inputs for accession in own.accessions})
        proteins = named or self._referred_to(accessions, result.notes)
        parameters = asdict(settings) | {
            "fragments": dict(settings.fragments),
            "stride": reading.stride,
            "native": target and target.name,
            "protein": ", ".join(own.id for own in proteins),
            "files": _digest(inputs),
        }
        run = self._store(result, runs, proteins, accessions, parameters, name)
        return FoldingAnalysis(result, run, [own.name for own in proteins])

    def trajectories(self, protein: str | None = None, taxon: str | int | None = None) -> pd.DataFrame:
        """The stored trajectories, newest run first: all, or those of one protein."""
        wanted = None if protein is None else search.one_protein(self.store, protein, taxon).id
        return self.store.frame("folding.trajectories", protein=wanted)

    def stored(self, run_id: str | None = None) -> FoldingAnalysis:
        """A stored analysis, by default the newest, whole and as `analyze` gave it. Do not modify it: it is cached."""
        store = self.store

        def read() -> FoldingAnalysis:
            if not self.runs():
                raise NotFoundError("no trajectories have been analysed yet; run `ppikb folding TRAJECTORY...`")
            run = self.run(run_id)
            result = unpack(lambda name: store.table(run.id, name), run.summary["trajectories"], run.summary["notes"])
            rows = store.rows("folding.trajectories", protein=None)
            return FoldingAnalysis(result, run, next((row["proteins"] for row in rows if row["run"] == run.id), []))

        return store.remember((self.kind, run_id), read)

    def table(self, run: Run | str | None = None) -> pd.DataFrame:
        """A run's events."""
        result = self.stored(self.run(run).id).result
        return noted(result.events, result.notes)

    def _referred_to(self, accessions: list[str], notes: list[str]) -> list[Protein]:
        """An accession that several genes share stands for each."""
        found = search.candidates(self.store, accessions) if accessions else []
        if missing := [accession for accession, own in zip(accessions, found, strict=True) if not own]:
            notes.append(f"The files refer to {', '.join(missing)}, which is not loaded; load it and run this again.")
        return list(dict.fromkeys(protein for own in found for protein in own))

    def _store(
        self,
        result: FoldingResult,
        runs: list[Trajectory],
        proteins: list[Protein],
        accessions: list[str],
        parameters: dict[str, Any],
        name: str | None,
    ) -> Run:
        seed = parameters.pop("seed")
        parameters = {key: value for key, value in parameters.items() if value}
        # Unlike other methods' runs, these follow no loaded data, so an older one is as good as the newest.
        for run in self.runs():
            if (run.parameters, run.seed, run.version) == (parameters, seed, __version__) and name in (None, run.id):
                self.store.progress(f"The run {run.id} did the same on the same files, and is used again", None)
                return run
        taxa = {protein.taxon for protein in proteins}
        return perform(
            Snapshot.of(self.store, (taxa.pop() or 0) if len(taxa) == 1 else 0),
            lambda: _graph_of(result, runs, proteins, accessions),
            kind=self.kind,
            method=self.kind,
            uses=[],
            parameters=parameters,
            seed=seed,
            name=name,
        )


def _digest(inputs: Sequence[Trajectory]) -> str:
    """Of what was read, wherever the files lie."""
    content = [(own.name, own.chain, list(own.files.values())) for own in inputs]
    return sha256(json.dumps(content).encode()).hexdigest()[:16]


def _graph_of(result: FoldingResult, runs: list[Trajectory], proteins: list[Protein], accessions: list[str]) -> Result:
    ids = {run.name: f"t{number}" for number, run in enumerate(runs, 1)}
    trajectories = result.overview.rename(columns={"trajectory": "name"}).assign(
        id=list(ids.values()),
        file=[Path(next(iter(run.files))).name for run in runs],
        sha256=[next(iter(run.files.values())) for run in runs],
        chain=[run.chain for run in runs],
        sequence=[run.sequence for run in runs],
        stride=[run.stride for run in runs],
    )
    if accessions:
        trajectories["accession"] = ", ".join(accessions)
    graph = Result([Nodes("Trajectory", trajectories)], tables=pack(result), summary=_summary(result))
    events = result.events
    events["name"] = [
        f"{event} {residues}" for event, residues in zip(events["event"], events["residues"], strict=True)
    ]
    _attach(graph, ids, "HAS_EVENT", "FoldingEvent", events)
    _attach(graph, ids, "HAS_SOAP", "Soap", result.soaps.rename(columns={"soap": "name"}))
    if links := [(protein.id, own) for protein in proteins for own in ids.values()]:
        graph.edges.append(
            Edges("Protein", "HAS_TRAJECTORY", "Trajectory", pd.DataFrame(links, columns=["start", "end"]))
        )
    return graph


def _attach(graph: Result, ids: Mapping[str, str], relationship: str, label: str, rows: pd.DataFrame) -> None:
    if rows.empty:
        return
    owners = rows.pop("trajectory").astype("str").map(ids)
    rows["id"] = owners + f":{label.lower()}" + (owners.groupby(owners).cumcount() + 1).astype("str")
    graph.nodes.append(Nodes(label, rows))
    graph.edges.append(Edges("Trajectory", relationship, label, pd.DataFrame({"start": owners, "end": rows["id"]})))


def _summary(result: FoldingResult) -> dict[str, Any]:
    summary = {"trajectories": list(result.runs), "types": len(result.types), "events": len(result.events)}
    for row in result.pathway.agreement.head(1).itertuples():
        summary |= {"pathway_length": row.length, "shuffled_length": row.shuffled, "pathway_p": row.p}
    return summary | {"notes": result.notes}
