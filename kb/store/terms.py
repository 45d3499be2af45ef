"""Find a GO term by what people type."""

from difflib import get_close_matches

from kb.errors import NotFoundError
from kb.store.snapshot import Snapshot
from kb.store.store import Store


def current_id(store: Store, text: str) -> str:
    """Of a GO id in any case, which may be an alternative or a replaced one."""
    wanted = text.upper().replace("GO_", "GO:")
    ontology = Snapshot.of(store).ontology
    if ontology is not None and (position := ontology.positions([wanted])[0]) >= 0:
        return ontology.index[position]
    return wanted


def one_term(store: Store, text: str) -> str:
    """The id of the term with that id or name, or a NotFoundError with near matches."""
    if store.rows("browse.term", id=text.upper()):  # which needs no ontology
        return text.upper()
    if (ontology := Snapshot.of(store).ontology) is None:
        raise NotFoundError(f"no GO term has the id or name {text!r}: no ontology is loaded")
    if (wanted := current_id(store, text)) in ontology:
        return wanted
    names = ontology.terms["name"]
    if len(named := ontology.index[names.str.lower() == text.lower()]):
        return named[0]
    containing = sorted(names[names.str.contains(text, case=False, regex=False)], key=len)[:5]
    near = containing or get_close_matches(text, names, cutoff=0.85)
    advice = f"; did you mean {', '.join(map(repr, near))}?" if near else ""
    raise NotFoundError(f"no GO term has the id or name {text!r}{advice}", near)
