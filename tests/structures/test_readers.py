import gzip

import numpy as np
import pandas as pd
import pytest

from kb.errors import InputError
from kb.loaders.read import ReadOptions, read_file
from kb.loaders.readers.structures.names import chain_id
from tests.data import real
from tests.structures.shapes import atom, fold, pdb_text

HEADER = (
    f"{'HEADER    HYDROLASE':<50}01-JAN-99   1ABC\n"
    "COMPND    MOL_ID: 1;\nCOMPND   2 CHAIN: H, L;\nSOURCE    MOL_ID: 1;\nSOURCE   2 ORGANISM_TAXID: 9606\n"
    "DBREF  1ABC H    1    30  UNP    P00734   THRB_HUMAN     364    393\n"
    "SEQRES   1 H   30  ALA ALA ALA ALA ALA ALA ALA ALA ALA ALA ALA ALA ALA\n"
)
M8 = "{}\t{}\t0.300\t100\t70\t0\t1\t100\t1\t100\t1.0E-10\t{}\n"


def read(path, **options):
    source = read_file(path, ReadOptions(**options))
    first = next(iter(source.tables.values()))
    assert source.rows == first["line"].nunique() + len(source.skipped) + sum(source.filtered.values())
    return source


def rows(source, table, *columns):
    return sorted(set(source.tables[table][list(columns)].itertuples(index=False, name=None)))


def scores(source):
    return rows(source, "similarities", "a", "b", "score", "measure")


@pytest.mark.parametrize(
    "written",
    ["1bth_H", "1BTH:H", "1bth-H", "1bth.H", "1bthH", "1bth.pdb:H", "pdb1bth.ent.gz_H", "1BTH_H.pdb.gz", "1bth_H_H",
     "x/1bth_H.pdb:H", "1bth_HL.pdb:H", "1bth-assembly1.cif.gz_H-2 Thrombin/hirudin", "pdb_00001bth_H",
     "1bth_MODEL_1_H"],
)  # fmt: skip
def test_spellings_of_a_chain(written):
    assert chain_id(written) == "1bth_H"


@pytest.mark.parametrize(
    ("name", "header", "chains", "ids"),
    [
        ("thrombin.pdb", HEADER, "HL", ["1abc_H", "1abc_L"]),
        ("2XYZ.pdb", "", "B", ["2xyz_B"]),
        ("2xyz_b.pdb.gz", "", "A", ["2xyz_b"]),
        ("2xyz_mut.pdb", "", "A", ["2xyz_mut"]),
        ("my model.pdb", "", "A", ["my model"]),
        ("dimer.pdb", "", "AB", ["dimer_A", "dimer_B"]),
        ("AF-P04637-F1-model_v4.pdb", "", "A", ["AF-P04637-F1_A"]),
    ],
)
def test_how_chains_are_named(write, name, header, chains, ids):
    text = pdb_text(header, **dict.fromkeys(chains, fold(0, 30))).encode()
    assert (
        read(write(name, gzip.compress(text) if name.endswith("gz") else text)).tables["structures"]["id"].tolist()
        == ids
    )


def test_references_and_coordinates_survive_windows_text(write):
    text = pdb_text(HEADER, H=fold(0, 30), L=fold(1, 30))
    source = read(write("a.pdb", "\ufeff" + text.replace("\n", "\r\n")))
    assert rows(source, "structure_proteins", "structure", "protein", "taxon") == [("1abc_H", "P00734", 9606)]
    packed = source.tables["structures"]["coordinates"][0]
    np.testing.assert_allclose(np.frombuffer(packed, "<f4").reshape(-1, 3), fold(0, 30), atol=1e-3)


def test_only_the_first_model_and_location_of_amino_acids_count(write):
    points = fold(0, 9)
    model = [
        atom(1, points[0], altloc="A") + atom(1, points[8], altloc="B"),
        atom(2, points[1], residue="MSE", record="HETATM"),
        atom(3, points[2], residue="GLY") + atom(3, points[3], residue="HSD", insertion="A"),
        atom(4, points[4], residue="TRP") + "TER\n",
        atom(5, points[5], residue="CA", record="HETATM", name="CA  "),
        atom(6, points[6], residue="GLU", record="HETATM"),
        atom(1, points[7], chain="D", residue="DA", name=" P  "),
    ]
    text = "MODEL        1\n" + "".join(model) + "ENDMDL\nMODEL        2\n" + atom(1, points[8]) + "ENDMDL\nEND\n"
    source = read(write("nmr.pdb", text))
    found = source.tables["structures"].iloc[0]
    assert found["sequence"] == "AMGHW"
    np.testing.assert_allclose(np.frombuffer(found["coordinates"], "<f4").reshape(-1, 3), points[:5], atol=1e-3)
    assert source.skipped["reason"].tolist() == ["not a protein"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("mid.pdb", pdb_text(A=fold(0, 30))[:1000], "cut short"),
        ("line.pdb", pdb_text(HEADER, H=fold(0, 30)).removesuffix("TER\nEND\n"), "cut short"),
        ("head.pdb", HEADER + "END\n", "has no atoms"),
        ("nan.pdb", pdb_text(A=np.r_[fold(0, 30), [[np.nan] * 3]]), "not numbers"),
        ("cut.cif", "data_x\nloop_\n_atom_site.id\n_atom_site.type_symbol\n1 C\n2\n", "damaged or cut-off mmCIF"),
        ("hits.txt", "   1:  2xyz-A 13.7  6.7  107   113   11   MOLECULE: X;\n", "without their query"),
        ("scores.tsv", "1abc_A\t2xyz_B\t0.7\n1abc_A\t3xyz_B\t0.6\n", "does not say what they measure"),
        ("tm.txt", "Name of Chain_1: a.pdb\nName of Chain_2: b.pdb\n", "cut short"),
    ],
)
def test_refusals_name_the_cause(write, name, text, cause):
    with pytest.raises(InputError, match=cause):
        read_file(write(name, text))


def test_a_folder_lists_what_it_cannot_use(write, tmp_path):
    (tmp_path / "deep").mkdir()
    for name in ("one.pdb", "deep/one.pdb", "deep/two.pdb", "._one.pdb"):
        write(name, pdb_text(A=fold(0, 30)))
    write("failed.cif", "<html>404</html>")
    write("notes.txt", "hello")
    source = read(tmp_path)
    assert rows(source, "structures", "id") == [("one",), ("two",)]
    assert sorted(source.skipped["reason"]) == ["file cannot be read", "same chain id as in an earlier file"]
    assert any("notes.txt" in note for note in source.notes)


def test_a_folder_that_links_to_itself_is_read_once(write, tmp_path):
    write("one.pdb", pdb_text(A=fold(0, 30)))
    (tmp_path / "again").symlink_to(tmp_path)
    assert read(tmp_path).rows == 1


def test_a_structure_above_the_size_limit_is_refused_or_in_a_folder_listed(write, tmp_path, monkeypatch):
    small, large = write("small.pdb", pdb_text(A=fold(0, 30))), write("large.pdb", pdb_text(A=fold(0, 60)))
    monkeypatch.setattr("kb.loaders.readers.structures.entry.MAX_BYTES", small.stat().st_size)
    with pytest.raises(InputError, match="larger than the limit"):
        read(large)
    assert read(tmp_path).notes[-1].startswith(f"1 of the files could not be read. The first: {large}")


def test_sifts_spans_domains_and_a_chain_called_na(write):
    stamp = "# 2020/08/02 - 10:45 | PDB: 31.20 | UniProt: 2020.04\n"
    text = "PDB,CHAIN,SP_PRIMARY,SP_BEG,SP_END\n1e10,NA,P00720,1,40\n1e10,NA,P00720,41,164\n"
    source = read(write("sifts.csv", stamp + text))
    assert rows(source, "structure_proteins", "structure", "first_residue", "last_residue") == [("1e10_NA", 1, 164)]
    assert (source.spans_organisms, source.release) == (True, "2020-08-02")
    pfam = read(write("pfam.tsv", stamp + "PDB\tCHAIN\tSP_PRIMARY\tPFAM_ID\n101m\tA\tP02185\tPF00042\n"))
    assert rows(pfam, "sets", "set", "kind", "protein") == [("PF00042", "domain", "P02185")]


@pytest.mark.parametrize(
    "text",
    [
        "pdb\tchain\tgene\n1ABC\tH,L\tF2\n",
        "Structure,Protein\n1abc:H,F2\n1abc_L.pdb,F2\n",
        "1abc_H F2\n1abc_L F2\n",
        "chain;UniProt\n1abc_H;F2\n1abc_L;F2\n",
    ],
)
def test_a_users_table_of_chains(write, text):
    source = read(write("mine.txt", text))
    assert rows(source, "structure_proteins", "structure", "protein") == [("1abc_H", "F2"), ("1abc_L", "F2")]


@pytest.mark.parametrize(
    "text", ["4EBP1\tEIF4E\n4EBP1\tMTOR\n", "a\tb\tz\nTP53\tMDM2\t3.5\n", "1017\t1019\t0.5\n7157\t4193\t1\n"]
)
def test_edge_lists_are_not_taken_for_structures(write, text):
    assert "interactions" in read(write("net.tsv", text)).tables


def test_both_directions_are_averaged_before_the_floor(write):
    hits = [("1abc.pdb_A", "2xyz.pdb_B", 300), ("2xyz.pdb_B", "1abc.pdb_A", 40), ("1abc.pdb_A", "1abc.pdb_A", 900)]
    source = read(write("aln.m8", "".join(M8.format(*hit) for hit in [*hits, ("1abc.pdb_A", "3xyz.pdb_A", 20)])))
    assert scores(source) == [("1abc_A", "2xyz_B", 170, "foldseek-bits")]
    assert source.filtered == {"a chain with itself": 1, "foldseek-bits under 50": 1}


def test_each_program_keeps_its_own_measure(write):
    foldseek = write("f.tsv", "query\ttarget\tbits\tqtmscore\tttmscore\na\tb\t99\t0.5\t0.7\n")
    usalign = write(
        "u.tsv", "#PDBchain1\tPDBchain2\tTM1\tTM2\n1abc.pdb:A\t2xyz.pdb:B\t0.5\t0.7\n1abc.pdb:A\tc.pdb:A\tnan\t1\n"
    )
    report = (
        "Name of Structure_1: 1abc.pdb:A (to be superimposed onto Structure_2)\nName of Structure_2: 2xyz.pdb:B\n"
        "TM-score= 0.50000 (normalized by length of Structure_1: L=9, d0=1)\n"
        "TM-score= 0.70000 (normalized by length of Structure_2: L=9, d0=1)\n"
    )
    dali = "# Job: x\n# Query: 1abcA\n   1:  e8fx-A 13.7  6.7  107   113   11   MOLECULE: HUMAN:AF-P04637-F1 P53;\n"
    assert scores(read(foldseek)) == [("a", "b", 0.6, "foldseek-tm")]
    assert scores(read(usalign)) == scores(read(write("r.txt", report))) == [("1abc_A", "2xyz_B", 0.6, "tm-align")]
    assert scores(read(write("d.txt", dali))) == [("1abc_A", "AF-P04637-F1_A", 13.7, "dali-z")]


def test_every_real_sample_loads_or_names_its_cause():
    causes = {"4gxy": "no protein chain", "dali_6sb3A": "query", "scop40": "what they measure"}
    for path in real("structure_formats").iterdir():
        if cause := next((cause for start, cause in causes.items() if path.name.startswith(start)), None):
            with pytest.raises(InputError, match=cause):
                read_file(path)
        elif path.name.startswith("mmseqs2"):
            assert read(path).format == "blast"
        else:
            assert next(iter(read(path).tables)) in ("structures", "structure_proteins", "similarities"), path.name


@pytest.mark.parametrize("entry", ["1A8O", "1LCD", "1l2y", "3o5r", "5ugo"])
def test_pdb_and_mmcif_give_the_same_chains(entry):
    pdb, mmcif = (read(real(f"structure_formats/{entry}.{kind}.gz")).tables for kind in ("pdb", "cif"))
    assert list(pdb) == list(mmcif)
    for name in pdb:
        pd.testing.assert_frame_equal(*(tables[name].drop(columns="title", errors="ignore") for tables in (pdb, mmcif)))
