"""The commands with no database."""

import json
import subprocess
import sys

import pytest

from tests.data import read_lines


def test_file_to_file_writes_lines_and_loads_no_database_code(files, tmp_path):
    program = (
        "import atexit, sys; from kb.cli.main import main;"
        "atexit.register(lambda: print({'neo4j', 'kb.store', 'matplotlib', 'sklearn'} & sys.modules.keys()));"
        "main(sys.argv[1:])"
    )
    arguments = ["--home", tmp_path / "home", "complexes", files.net, "--method", "mcl", "-o", tmp_path / "out.txt"]
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True, check=True)
    assert done.stdout == "set()\n"
    assert (tmp_path / "out.txt").read_text() == files.cliques.read_text()
    assert not (tmp_path / "home").exists()


def test_a_file_as_people_save_it_gives_the_same_complexes(ppikb, files, write):
    rows = [line.split("\t") for line in files.net.read_text().splitlines()]
    lines = [f"{b},{a},{round(float(weight) * 1000)}" for a, b, weight in rows[::-1]]
    text = "\r\n".join(["\ufeffprotein1,protein2,combined_score", *lines, "ax1,AX2,150", "AX1,AX1,999", ""])
    messy = write("messy.csv", text)
    assert ppikb("complexes", messy, "--json").out == ppikb("complexes", files.net, "--json").out != ""


def test_go_files_name_and_mark_the_complexes(ppikb, files):
    done = ppikb("complexes", files.net, "--method", "mcl", *files.go_options, "--json")
    rows = json.loads(done.out)
    assert [(row["name"], row["status"], row["new_members"]) for row in rows[:4]] == [
        ("alpha complex", "known", []),
        ("beta complex", "extended", ["BX5"]),
        ("CX0, CX1, CX2 and 3 more", "novel", []),
        ("DX0, DX1, DX2 and 3 more", "novel", []),
    ]
    assert rows[2]["go_name"] == "gamma work"
    assert "GO's protein-complex terms" in done.err


@pytest.mark.parametrize("extension", ["txt", "tsv", "csv", "xlsx", "gmt"])
def test_what_is_written_can_be_evaluated(ppikb, files, tmp_path, extension):
    out = tmp_path / f"out.{extension}"
    assert ppikb("complexes", files.net, "--method", "mcl", *files.go_options, "-o", out).code == 0
    done = ppikb("evaluate", "complexes", out, "--reference", files.cliques, "--network", files.net, "--json")
    assert [(row["predictions"], row["composite"]) for row in json.loads(done.out)] == [(6, 3)]


def test_evaluate_files_and_methods_side_by_side(ppikb, files, write, tmp_path):
    other = write("other.txt", "dx0 dx1 dx2\nAX0 BX0 NEW1 NEW2\n")
    common = ["evaluate", "complexes", other, "--method", "mcl", "--network", files.net, *files.go_options]
    done = ppikb(*common, "--reference", files.curated, "--json")
    theirs, ours = json.loads(done.out)
    assert (theirs["run"], theirs["fraction_matched"], theirs["mmr"]) == ("other.txt", 0.5, 0.25)
    assert (ours["run"], ours["fraction_matched"], ours["enriched"]) == ("mcl", 1, 0.5)
    assert "NEW1, NEW2" in done.err

    matches = json.loads(ppikb(*common, "--reference", files.curated, "--table", "matches", "--json").out)
    assert [(row["closest"], row["missing_members"]) for row in matches if row["status"] == "extended"] == [
        ("Epsilon", ["ZZ9"])
    ]
    essential = ["--essential", write("essential.txt", "AX0\nBX1\nCX4\n")]
    for table, expected in [
        ("modules", "gamma work"),
        ("methods", "discarded"),
        ("categories", "upkeep"),
        ("network", "clustering_coefficient"),
        ("essential", "betweenness"),
    ]:
        assert expected in ppikb(*common, *essential, "--table", table).out

    ppikb("evaluate", "complexes", files.cliques, *common[5:], *essential, "--figures", tmp_path / "drawn")
    assert {"essential.png", "shares.png", "module_1.png"} <= {path.name for path in (tmp_path / "drawn").iterdir()}


def test_enrich_states_its_background(ppikb, files, write):
    hits = write("hits.txt", "P10000\nax1\nAX2\nAX3\nAX4\nNOPE\n")
    listed = write("seen.txt", "\n".join(read_lines(files.cliques).proteins()[:30]))
    for options, background, size in [
        (["--network", files.net], "proteins of the network", 36),
        (["--background", listed], "given proteins", 30),
        ([], "annotated proteins", 17),
    ]:
        done = ppikb("enrich", hits, *files.go_options, *options, "--json")
        assert [(row["name"], row["count"], row["background_size"]) for row in json.loads(done.out)] == [
            ("alpha complex", 5, size)
        ]
        assert f"the {size} {background}" in done.err
        assert "NOPE" in done.err


def test_bad_requests_get_one_message(ppikb, files, write, tmp_path):
    before = files.net.read_text()
    for arguments, message in [
        (["complexes", tmp_path / "absent.tsv"], "absent.tsv"),
        (["complexes", files.go], "holds no interactions"),
        (["complexes", write("loops.tsv", "bait\tprey\nTP53\tTP53\nMDM2\tMDM2\n")], "no interactions between two"),
        (["complexes", files.net, "-o", files.net], "is an input"),
        (["complexes", files.net, "-o", tmp_path / "no" / "out.txt"], "folder does not exist"),
        (["complexes", files.net, "--method", "leiden"], "runs in the database"),
        (["complexes", files.net, "--dataset", "net"], "--dataset chooses"),
        (["complexes", files.net, "--param", "3"], "NAME=VALUE"),
        (["complexes", files.net, "--reference", write("far.txt", "QQ1 QQ2 QQ3\n")], "no reference complex has two"),
        (["complexes", files.net, "--go", files.go], "--go needs one ontology"),
        (["enrich", files.cliques, *files.go_options, "--fdr", "5"], "false discovery rate"),
        (["enrich", write("strangers.txt", "QQ1\nQQ2\n"), *files.go_options], "no member of any set"),
        (["evaluate", "complexes", files.cliques, "--network", files.net], "nothing to compare with"),
        (["evaluate", "complexes", files.cliques, "--reference", files.curated, "--table", "modules"], "--network"),
    ]:
        done = ppikb(*arguments)
        assert (done.code, done.out) == (2, ""), arguments
        assert message in done.err
    assert files.net.read_text() == before
