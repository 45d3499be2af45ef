"""STM's last step: merge the two most interconnected modules, again and again."""

import heapq

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import sparse

from kb.core.network import Network


def merge_modules(network: Network, modules: sparse.csr_array, threshold: float) -> list[NDArray[np.intp]]:
    """The members of what is left of the modules (by proteins) once no similarity reaches the threshold.

    Similarity is the number of edges with an end in each module, over the size of the smaller one. Among equally
    similar pairs the earliest modules merge first, and the result takes the earlier one's place.
    """
    by_protein = modules.T.tocsr()
    owners = np.repeat(np.arange(len(network)), np.diff(by_protein.indptr))
    graph, seats = (network.adjacency.indptr, network.adjacency.indices), (by_protein.indptr, owners)
    held = _merge(graph, seats, by_protein.indices.astype(np.int64), modules.shape[0], float(threshold))
    order = np.flatnonzero(held >= 0)
    order = order[np.argsort(held[order], kind="stable")]
    return np.split(owners[order], np.flatnonzero(np.diff(held[order])) + 1)


@njit(cache=True, nogil=True)
def _merge(graph: tuple, seats: tuple, initial: NDArray, count: int, threshold: float) -> NDArray:
    """A seat is one protein's membership of one module. Gives the module that holds each, or -1 once it is spare."""
    held = np.full(len(initial), -1)
    members = [[0][:0] for _ in range(count)]  # empty lists that Numba can type
    links = [{-1: 0} for _ in range(count)]  # edges to each other module; the first key only fixes the type
    for seat in range(len(initial)):
        members[initial[seat]].append(seat)
    scratch = (np.zeros(count, np.int64), np.zeros(count + 1, np.bool_))
    for module in range(count):
        links[module].pop(-1)
    for module in range(count):
        members[module] = _admit(graph, seats, held, links, scratch, module, members[module])[0]

    places = np.arange(count)
    heap = [(0.0, 0, 0, 0, 0)][:0]
    for module in range(count):
        for other in links[module]:
            if other > module:
                _offer(heap, links, members, places, module, other, threshold)
    while heap:
        entry = heapq.heappop(heap)
        keeper, leaver = entry[3], entry[4]
        if leaver not in links[keeper]:
            continue
        if entry != _entry(links, members, places, keeper, leaver):
            _offer(heap, links, members, places, keeper, leaver, threshold)
            continue
        if len(members[keeper]) < len(members[leaver]):  # moving the smaller keeps the total work near linear
            keeper, leaver = leaver, keeper
        for other in links[leaver]:
            links[other].pop(leaver)
        links[leaver].clear()
        for seat in members[leaver]:
            held[seat] = -1
        admitted, changed = _admit(graph, seats, held, links, scratch, keeper, members[leaver])
        members[keeper].extend(admitted)
        if places[leaver] < places[keeper]:
            places[keeper] = places[leaver]
            changed = list(links[keeper].keys())
        for other in changed:  # any other similarity can only have fallen, which is noticed when it comes up
            _offer(heap, links, members, places, keeper, other, threshold)
    return held


@njit(cache=True, nogil=True)
def _admit(
    graph: tuple, seats: tuple, held: NDArray, links: list, scratch: tuple, module: int, candidates: list
) -> tuple[list[int], list[int]]:
    """Give seats to a module. Returns those that were new to it, and the modules that it gained edges to."""
    (starts, partners), (seat_starts, owners), (gains, holds) = graph, seats, scratch
    admitted, changed = [0][:0], [0][:0]
    for seat in candidates:
        protein = owners[seat]
        if _belongs(seat_starts, held, protein, module):
            continue
        own = held[seat_starts[protein] : seat_starts[protein + 1]]
        holds[own] = True  # a spare seat's -1 lands on the unused last place
        for partner in partners[starts[protein] : starts[protein + 1]]:
            inside = _belongs(seat_starts, held, partner, module)
            for other in held[seat_starts[partner] : seat_starts[partner + 1]]:
                # An edge that already joins the two modules the other way round counts once.
                if other < 0 or other == module or (inside and holds[other]):
                    continue
                if not gains[other]:
                    changed.append(other)
                gains[other] += 1
        holds[own] = False
        held[seat] = module
        admitted.append(seat)
    for other in changed:
        links[module][other] = links[other][module] = links[module].get(other, 0) + gains[other]
        gains[other] = 0
    return admitted, changed


@njit(cache=True, nogil=True)
def _belongs(seat_starts: NDArray, held: NDArray, protein: int, module: int) -> bool:
    found = False
    for seat in range(seat_starts[protein], seat_starts[protein + 1]):
        found |= held[seat] == module
    return found


@njit(cache=True, nogil=True)
def _entry(links: list, members: list, places: NDArray, a: int, b: int) -> tuple[float, int, int, int, int]:
    similarity = links[a][b] / min(len(members[a]), len(members[b]))
    return -similarity, min(places[a], places[b]), max(places[a], places[b]), a, b


@njit(cache=True, nogil=True)
def _offer(heap: list, links: list, members: list, places: NDArray, a: int, b: int, threshold: float) -> None:
    entry = _entry(links, members, places, a, b)
    if -entry[0] >= threshold:
        heapq.heappush(heap, entry)
