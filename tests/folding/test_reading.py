import gzip
import sys

import numpy as np
import pytest

from benchmarks.folding_runs import planted
from kb.errors import InputError
from kb.folding.periodic import box_vectors
from kb.loaders import trajectories
from kb.loaders.trajectories import TrajectoryOptions, read_native, read_trajectories
from tests.data import real
from tests.folding.files import atom, model, write_dcd, write_pdb, write_xtc

POINTS = planted(12, 3, 6).coordinates
CELL = (40, 45, 50, 60, 70, 80)
BOX = box_vectors(np.array([CELL[:3]]), np.array([CELL[3:]]))[0]
WRAPPED = (POINTS @ np.linalg.inv(BOX) % 1) @ BOX


def read(*files, **options):
    (run,) = read_trajectories(files, TrajectoryOptions(**options))
    return run


def same_shape(run, points=POINTS):
    return np.allclose(run.coordinates - run.coordinates[:, :1], points - points[:, :1], atol=0.02)


@pytest.fixture
def top(tmp_path):
    return write_pdb(tmp_path / "top.pdb", POINTS[:1])


@pytest.mark.parametrize("write", [write_xtc, write_dcd])
def test_binary_files_come_in_angstroms_whatever_their_name(write, tmp_path, top):
    file = write(tmp_path / "run", POINTS).rename(tmp_path / "run é.bin")
    assert same_shape(read(file, topology=top))
    assert same_shape(read(top, file))
    assert same_shape(read(file, topology=top, stride=5), POINTS[::5])


@pytest.mark.parametrize("frames", [1024, 2049])
@pytest.mark.parametrize("write", [write_xtc, write_dcd])
def test_no_frame_is_lost_between_batches(write, frames, tmp_path, top):
    points = planted(frames, 3, 6).coordinates
    for stride in (1, 2):
        assert same_shape(read(write(tmp_path / "run", points), topology=top, stride=stride), points[::stride])


def test_a_chain_wrapped_into_a_triclinic_box_is_made_whole(tmp_path, top):
    cryst = "CRYST1{:9.3f}{:9.3f}{:9.3f}{:7.2f}{:7.2f}{:7.2f} P 1           1".format(*CELL)
    files = [
        write_pdb(tmp_path / "a.pdb", WRAPPED, [cryst]),
        write_xtc(tmp_path / "b.xtc", WRAPPED, BOX),
        write_dcd(tmp_path / "c.dcd", WRAPPED, CELL),
    ]
    for file in files:
        run = read(file, topology=top)
        assert same_shape(run)
        assert "made whole" in run.notes[0]
    with pytest.raises(InputError, match="no periodic box"):
        read(write_pdb(tmp_path / "d.pdb", POINTS % 40))


def test_pdb_files_as_programs_save_them(tmp_path):
    clean = write_pdb(tmp_path / "clean.pdb", POINTS).read_text()
    vmd = "".join("\n".join([*model(points), "END\n"]) for points in POINTS)
    charmm = "".join("\n".join([*model(own, name="CA  ", residue="HSD", chain=" "), "ENDMDL\n"]) for own in POINTS)
    for data in (
        vmd.encode(),
        charmm.encode(),
        clean.replace("\n", "\r\n").encode("utf-8-sig"),
        gzip.compress(clean.encode()),
    ):
        (tmp_path / "run.pdb").write_bytes(data)
        assert same_shape(read(tmp_path / "run.pdb"))


def solvated(points):
    lines = []
    for number, point in enumerate(points, 1):
        lines += [
            atom(1, point + 1, number, name=" N  "),
            atom(2, point, number),
            atom(3, point - 1, number, name=" C  "),
        ]
    water = [atom(5, (n, 0, 0), 100 + n, name=" OW ", residue="SOL") for n in range(50)]
    return [*lines, atom(4, (0, 0, 0), 99, name="CA  ", residue="CA"), *water]


@pytest.mark.parametrize("kind", ["pdb", "gro", "psf"])
def test_a_topology_serves_runs_saved_whole_dry_or_as_c_alphas(kind, tmp_path):
    atoms = [(int(line[22:26]), line[17:21].strip(), line[12:16].strip()) for line in solvated(POINTS[0])]
    lines = {
        "pdb": solvated(POINTS[0]),
        "gro": [
            "title",
            f" {len(atoms)}",
            *(f"{n:5}{res:<5}{name:>5}    1   0.000   0.000   0.000" for n, res, name in atoms),
        ],
        "psf": [
            "PSF EXT",
            "",
            f" {len(atoms)} !NATOM",
            *(f" 1 PROA {n} {res} {name} C 0 12 0" for n, res, name in atoms),
        ],
    }[kind]
    (tmp_path / f"run.{kind}").write_text("\n".join(lines))
    dry = np.stack([POINTS + 1, POINTS, POINTS - 1], axis=2).reshape(12, -1, 3)
    for points in (np.concatenate([dry, np.zeros((12, 51, 3))], axis=1), dry, POINTS):
        run = read(write_xtc(tmp_path / "run.xtc", points))
        assert same_shape(run) and run.sequence == "A" * 34
    with pytest.raises(InputError, match=r"has 20 atoms, but the topology .* has 153"):
        read(write_xtc(tmp_path / "run.xtc", POINTS[:, :20]))


@pytest.mark.parametrize(("letters", "names"), [("AB", "AB"), ("  ", "12")])
def test_of_several_chains_the_longest_is_taken_unless_one_is_named(letters, names, tmp_path):
    file = write_pdb(
        tmp_path / "two.pdb",
        POINTS,
        lines=lambda own: model(own[:10] + 30, chain=letters[0]) + model(own, chain=letters[1]),
    )
    assert same_shape(read(file))
    assert f"{names[0]} left out" in read(file).notes[0]
    assert same_shape(read(file, chain=names[0]), POINTS[:, :10])
    with pytest.raises(InputError, match=f"no protein chain 'Z', only {names[0]}, {names[1]}"):
        read(file, chain="Z")


@pytest.mark.parametrize("write", [write_pdb, write_xtc, write_dcd])
@pytest.mark.parametrize("share", [0.01, 0.5, 0.97])
def test_a_cut_off_file_is_refused_quietly(write, share, tmp_path, top, capfd):
    file = write(tmp_path / "run", POINTS[:11])
    file.write_bytes(file.read_bytes()[: int(share * file.stat().st_size)])
    with pytest.raises(InputError, match=r"cut.off|three coordinates|too short"):
        read(file, topology=top)
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"<html>404</html>", "starts no trajectory"),
        (b"\0\1\2" * 9, "is binary"),
        (b"REMARK 1", "no atoms"),
    ],
)
def test_other_files_are_refused(data, cause, tmp_path):
    (tmp_path / "run.xtc").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "run.xtc")


def test_wrong_units_numbers_and_sizes_are_named(tmp_path, top, monkeypatch):
    with pytest.raises(InputError, match="nanometres"):
        read(write_pdb(tmp_path / "nm.pdb", POINTS / 10))
    with pytest.raises(InputError, match="does not fit"):
        read(write_dcd(tmp_path / "other.dcd", np.random.default_rng(0).permutation(POINTS, axis=1)), topology=top)
    exploded = POINTS.copy()
    exploded[7, 3] = np.nan
    with pytest.raises(InputError, match="frame 7 has coordinates that are NaN"):
        read(write_dcd(tmp_path / "nan.dcd", exploded), topology=top)
    lines = write_pdb(tmp_path / "run.pdb", POINTS).read_text().split("\n")
    lines[99] = lines[99][:30] + "*" * 8 + lines[99][38:]
    (tmp_path / "stars.pdb").write_text("\n".join(lines))
    with pytest.raises(InputError, match="line 100: columns 31 to 54"):
        read(tmp_path / "stars.pdb")
    monkeypatch.setattr(trajectories, "MAX_FRAMES", 10)
    with pytest.raises(InputError, match="--stride"):
        read(tmp_path / "run.pdb")


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("trajectories.MAX_RESIDUES", 33, "has 34 residues; the limit is 33"),
        ("trajectories.MAX_POSITIONS", 34 * 11, "has over 11 frames"),
        ("trajectories.models.MAX_MODEL_LINES", 30, "line 1: this model is longer than the limit of 30 lines"),
    ],
)
def test_limits(limit, value, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(f"kb.loaders.{limit}", value)
    with pytest.raises(InputError, match=cause):
        read(write_pdb(tmp_path / "run.pdb", POINTS))


def test_an_mmcif_run_has_the_size_limit_of_a_structure(write, monkeypatch):
    monkeypatch.setattr("kb.loaders.readers.structures.entry.MAX_BYTES", 10)
    with pytest.raises(InputError, match="larger than the limit"):
        read(write("run.cif", "data_run\n_entry.id run\n"))


def test_a_missing_extra_is_named(tmp_path, top, monkeypatch):
    (tmp_path / "run.dcd").write_bytes(b"T\0\0\0CORD\0\0\0\0")
    monkeypatch.setitem(sys.modules, "biotraj", None)
    with pytest.raises(InputError, match=r"ppikb\[trajectories\]"):
        read(tmp_path / "run.dcd", topology=top)


def test_files_of_one_name_are_told_apart_by_folder(tmp_path):
    for folder in ("one", "two"):
        (tmp_path / folder).mkdir()
    runs = read_trajectories([write_pdb(tmp_path / folder / "md.pdb", POINTS) for folder in ("one", "two")])
    assert [run.name for run in runs] == ["one/md", "two/md"]


@pytest.mark.parametrize(
    ("binary", "text"),
    [
        ("adk/adk_dims.ca.dcd", "adk/adk_dims.ca.pdb.gz"),
        ("adk/adk_tmd.ca.xtc", "adk/adk_tmd.ca.pdb.gz"),
        ("trpzip2/tz2.dcd", "trpzip2/tz2.pdb.gz"),
        ("native/1l2y.xtc", "../structure_formats/1l2y.pdb.gz"),
        ("native/1l2y.dcd", "../structure_formats/1l2y.cif.gz"),
    ],
)
def test_real_runs_are_the_same_in_every_format(binary, text):
    pytest.importorskip("biotraj")
    folder = real("trajectories")
    assert same_shape(read(folder / binary, topology=folder / text), read(folder / text).coordinates)


def test_parts_of_a_real_run_are_joined():
    pytest.importorskip("biotraj")
    run = read(*sorted(real("trajectories/bpti").iterdir()), join=True)
    assert run.coordinates.shape == (100, 58, 3)
    assert np.array_equal(run.times, np.arange(100) * 1000)


@pytest.mark.parametrize(
    ("file", "accession"), [("trajectories/native/2F4K.pdb.gz", "P02640"), ("structure_formats/1A8O.cif.gz", "P12497")]
)
def test_the_files_own_reference_names_the_protein(file, accession):
    assert read_native(real(file)).accessions == (accession,)
