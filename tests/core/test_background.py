"""`analyze` and `enrich` choose their background by one rule."""

import json

import pytest
from scipy.stats import hypergeom

from tests import samples

HITS = ["G0", "G1", "G2", "G50"]
LIST = "\n".join(HITS)


def table(rest, header="gene\tlog2FC\tpadj"):
    """The hits, and 40 other genes with these values."""
    return "\n".join([header, *(f"{gene}\t3\t0.001" for gene in HITS), *(f"G{i}\t{rest}" for i in range(3, 43))])


FILES = {
    "chain.tsv": "".join(f"G{i}\tG{i + 1}\n" for i in range(99)),
    "go.obo": samples.OBO,
    "go.gaf": samples.gaf(*((f"P{10000 + i}", f"G{i}", "GO:0006302" if i < 5 else "GO:0008150") for i in range(60))),
    "chosen.txt": "".join(f"G{i}\n" for i in range(30)),
}


@pytest.fixture(scope="module")
def folder(module_kb, tmp_path_factory):
    made = tmp_path_factory.mktemp("files")
    for name, content in FILES.items():
        (made / name).write_text(content)
    module_kb.load(made / "chain.tsv", made / "go.obo", made / "go.gaf", taxon=9606)
    return made


@pytest.mark.parametrize(
    ("content", "options", "size", "tested", "said"),
    [
        (LIST, [], 100, 4, "proteins of the network"),
        (LIST, ["--background", "annotated"], 60, 4, "annotated proteins"),
        (LIST, ["--background", "chosen.txt"], 30, 3, "not tested (1): G50"),
        (table("0.1\t0.9"), ["--where", "padj<0.01"], 44, 4, "detected in the experiment"),
        (table("0.1\t0.9"), ["--where", "padj<0.01", "--background", "network"], 100, 4, "of the network"),
        (table("0.1\t0.9"), ["--where", "padj<0.01", "--background", "chosen.txt"], 30, 3, "given proteins"),
        (table("0.1\t0.04"), ["--where", "padj<0.01"], 100, 4, "all its rows are significant"),
        (table("-1.5\t0.9"), ["--where", "log2FC>2"], 100, 4, "all its rows have changed"),
        (table("0.1\t0.9", "gene\tavg_log2FC\tpct.1"), ["--where", "avg_log2FC>2"], 100, 4, "it lists markers"),
    ],
)
def test_all_three_agree(folder, module_kb, ppikb, monkeypatch, content, options, size, tested, said):
    monkeypatch.chdir(folder)
    (folder / "hits.tsv").write_text(content)
    analysis = json.loads(ppikb("analyze", "hits.tsv", *options, "--json").out)
    assert said in " ".join([analysis["background"], *analysis["notes"]])
    rows = [analysis["enrichment"][0]]
    for files in ([], ["--go", "go.obo", "--go", "go.gaf", "--network", "chain.tsv"]):
        enriched = ppikb("enrich", "hits.tsv", *options, *files, "--json")
        assert analysis["background"] in enriched.err
        assert said in enriched.err
        rows.append(json.loads(enriched.out)[0])
    assert [row["p"] for row in rows] == pytest.approx([hypergeom.sf(2, size, 5, tested)] * 3)


def test_python_takes_identifiers_as_the_background(folder, module_kb):
    chosen = [f"g{i}" for i in range(30)] + ["NOPE"]
    analysis, enriched = module_kb.analyze(HITS, background=chosen), module_kb.complexes.enrich(HITS, background=chosen)
    assert analysis.background == enriched.background == "the 30 given proteins"
    assert all("NOPE" in " ".join(result.notes) for result in (analysis, enriched))
