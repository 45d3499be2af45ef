"""A hit list to try, made to suit what is loaded."""

import numpy as np

from kb.api.identify import identify
from kb.api.lookup import best_partners
from kb.store.store import Store

# What a pull-down of a chromatin remodeller might find, each group around a made-up log2 fold change.
# BAF47 and P51532 stand for SMARCB1 and SMARCA4, and SMARCEI is a typo, to show how identifiers are handled.
_HUMAN = {
    "P51532 BAF47 SMARCC1 SMARCC2 SMARCD1 ARID1A ARID1B DPF2 BCL7A SMARCEI": 3.6,
    "CHD4 MTA1 MTA2 MBD3 HDAC1 GATAD2A GATAD2B": 2.2,
    "SMC1A SMC3 RAD21 STAG2 PDS5B": 1.3,
    "EZH2 SUZ12 EED JARID2 AEBP2": -2.1,
    "MCM2 MCM3 MCM4 MCM5 MCM7": -1.2,
    "CTCF ADNP ZNF512B": 1.0,
}
_COMPLEXES, _SIZES = 4, (4, 12)
_PARTNERS = 20


def example_hits(store: Store) -> str:
    groups = _human(store) or _from_complexes(store) or _from_hub(store)
    random = np.random.default_rng(0)
    values = {name: centre + random.normal(0, 0.4) for names, centre in groups for name in names}
    lines = [f"{name}\t{value:.1f}" for name, value in values.items()]
    return "\n".join(["protein\tlog2FC", *lines]) if lines else ""


def _human(store: Store) -> list[tuple[list[str], float]]:
    if not store.catalog().holding("interactions", 9606):
        return []
    groups = [(names.split(), centre) for names, centre in _HUMAN.items()]
    found = identify(store, [name for names, _ in groups for name in names], 9606)
    return groups if (found["status"] == "matched").mean() > 0.8 else []


def _from_complexes(store: Store) -> list[tuple[list[str], float]]:
    if not (run := store.catalog().current("complexes")):
        return []
    table = store.frame("complexes.of_run", run=run.id, variants=False)
    chosen = table["members"][table["size"].between(*_SIZES)].head(_COMPLEXES)
    return list(zip(chosen, _HUMAN.values(), strict=False))


def _from_hub(store: Store) -> list[tuple[list[str], float]]:
    return [
        ([name, *(partner["name"] for partner in best_partners(store, hub, _PARTNERS)[1])], 1.5)
        for hub, name in store.frame("browse.hubs", limit=1)[["id", "name"]].itertuples(index=False)
    ]
