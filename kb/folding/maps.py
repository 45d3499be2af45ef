"""A run's contact maps, kept compressed in blocks of frames."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kb.folding.contacts import Pairs

BLOCK_FRAMES = 256


@dataclass(frozen=True)
class MapBlock:
    """The contact maps of successive frames. Only the pairs that touch in one of them take room."""

    frames: int
    data: bytes

    @classmethod
    def pack(cls, contacts: Pairs, codes: np.ndarray, frames: int) -> "MapBlock":
        places, pairs = pd.factorize(contacts.row << 16 | contacts.column, sort=True)
        table = np.zeros((len(pairs), frames), np.uint8)
        table[places, contacts.frame] = codes
        return cls(frames, zlib.compress(pairs.astype("<i4").tobytes() + table.tobytes(), level=1))

    def unpack(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The row and the column of each pair, and its motif code in each frame, as (pairs, frames)."""
        data = zlib.decompress(self.data)
        count = len(data) // (4 + self.frames)
        pairs = np.frombuffer(data, "<i4", count)
        return pairs >> 16, pairs & 0xFFFF, np.frombuffer(data, np.uint8, offset=4 * count).reshape(count, self.frames)


@dataclass(frozen=True)
class ContactMaps:
    """`maps[i]` is the lower triangle of the i-th frame: 0 for no contact, else the motif's place in MOTIFS."""

    residues: int
    blocks: list[MapBlock]

    def __len__(self) -> int:
        return sum(block.frames for block in self.blocks)

    def __getitem__(self, index: int) -> np.ndarray:
        block, frame = divmod(range(len(self))[index], BLOCK_FRAMES)
        rows, columns, codes = self.blocks[block].unpack()
        matrix = np.zeros((self.residues, self.residues), np.uint8)
        matrix[rows, columns] = codes[:, frame]
        return matrix

    def __repr__(self) -> str:
        return f"<ContactMaps: {len(self):,} frames of {self.residues:,} residues>"

    def unpacked(self) -> Iterator[tuple[int, np.ndarray, np.ndarray, np.ndarray]]:
        """Each block's first frame, then what `MapBlock.unpack` gives."""
        for number, block in enumerate(self.blocks):
            yield number * BLOCK_FRAMES, *block.unpack()

    def frequency(self) -> np.ndarray:
        """The share of frames in which each pair is in contact, as a lower triangle."""
        counts = np.zeros((self.residues, self.residues))
        for _, rows, columns, codes in self.unpacked():
            counts[rows, columns] += np.count_nonzero(codes, axis=1)
        return counts / len(self)

    def residue_motifs(self) -> np.ndarray:
        """The highest motif code among each residue's contacts, as (residues, frames)."""
        motifs = np.zeros((self.residues, len(self)), np.uint8)
        for first, rows, columns, codes in self.unpacked():
            block = motifs[:, first : first + codes.shape[1]]
            for ends in (rows, columns):
                order = np.argsort(ends)
                residues, starts = np.unique(ends[order], return_index=True)
                block[residues] = np.maximum(block[residues], np.maximum.reduceat(codes[order], starts))
        return motifs
