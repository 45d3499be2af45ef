"""Complexes, enrichment and homologues from files alone, with no database."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from kb.api.complexes_files import Files
from kb.api.files_enrichment import enrich_files
from kb.api.files_homologues import find_homologues
from kb.complexes.description import Description, describe
from kb.complexes.families import Families, shown_forms
from kb.complexes.matching import all_known
from kb.complexes.methods import method_named
from kb.core import Progress, silent
from kb.core.sets import renamed
from kb.errors import KbError
from kb.loaders.protein_sets import labels, unmatched_notes
from kb.output.files import File

if TYPE_CHECKING:
    from kb.complexes.assessment.comparison import Comparison

__all__ = ["Files", "compare_files", "enrich_files", "find_homologues", "predict_complexes"]


def predict_complexes(
    files: Files,
    method: str,
    settings: Mapping[str, Any],
    seed: int,
    reference: File | None,
    progress: Progress = silent,
    variants: bool = False,
) -> Description:
    """The network and the reference are among the `files`. The table has `variants` only if they are asked for."""
    assert files.network is not None
    annotations, known = files.annotations, files.reference(reference)
    if reference is not None:
        known = all_known(known, annotations)
    sets = method_named(method)(files.network, settings, seed, progress)
    described = describe(sets, files.network, annotations, known, reports=files.reports)
    table = renamed(shown_forms(described.table, variants, "rank"), files.symbols)
    return replace(described, table=table, notes=files.notes)


def compare_files(
    files: Files,
    clusters: Sequence[File] = (),
    methods: Sequence[str] = (),
    reference: File | None = None,
    categories: File | None = None,
    essential: File | None = None,
    seed: int = 0,
    progress: Progress = silent,
    variants: bool = False,
) -> "Comparison":
    """Compare files of clusters, and methods run now at their defaults. All the files are among those of `files`."""
    from kb.complexes.assessment.comparison import Comparison, Contender

    network, predictions = files.network, []
    for label, path in zip(labels([str(path) for path in clusters]), clusters, strict=True):
        predictions.append(Contender(label, sets := files.sets(path), network))
        if network is not None:
            outside = [files.symbols.get(protein, protein) for protein in sets.proteins() if protein not in network]
            files.note(path, unmatched_notes(outside, "are not in the network"))
    for method in dict.fromkeys(map(method_named, methods)):
        if network is None:
            raise KbError("--method needs a network to run on: give --network FILE")
        progress(f"Predicting complexes with {method.name}", None)
        sets = method(network, seed=seed, progress=progress)
        judged = Families.around(sets).with_variants() if variants else sets
        predictions.append(Contender(method.name, judged, network, curve=getattr(sets, "curve", None)))
    if not predictions:
        raise KbError("there is nothing to evaluate: name files of clusters, or give --method")
    return Comparison(
        predictions,
        files.reference(reference),
        files.annotations,
        None if categories is None else files.sets(categories),
        None if essential is None else files.sets(essential).proteins(),
        files.symbols,
        files.notes,
    )
