from io import BytesIO

import networkx as nx
import numpy as np
import pandas as pd

from kb.output.exchange import gmt, graphml

ODD = '<img src=x> & "O\'Neil"\tβ'


def test_graphml_keeps_types_and_text():
    nodes = pd.DataFrame(
        {
            "id": [ODD, "007"],
            "name": [ODD, "bell\x07"],
            "degree": pd.array([1, None], "Int64"),
            "a <hit>": [True, False],
            "fold": [np.nan, -1.5],
        }
    )
    edges = pd.DataFrame({"a": [ODD], "b": ["007"], "weight": np.float32([0.9])})
    graph = nx.read_graphml(BytesIO(b"".join(graphml(nodes, edges, ODD))))
    assert not graph.is_directed()
    assert dict(graph.nodes(data=True)) == {
        ODD: {"id": ODD, "name": ODD, "degree": 1, "a <hit>": True},
        "007": {"id": "007", "name": r"bell\x07", "a <hit>": False, "fold": -1.5},
    }
    assert list(graph.edges(data=True)) == [(ODD, "007", {"weight": 0.9})]


def test_graphml_of_proteins_without_edges():
    graph = nx.read_graphml(BytesIO(b"".join(graphml(pd.DataFrame({"id": ["A"]}), pd.DataFrame({"a": [], "b": []})))))
    assert (list(graph), graph.number_of_edges()) == (["A"], 0)


def test_a_name_cannot_break_a_gmt_line():
    assert gmt([("a\tb\nc", "d\re", ["F", "G\tH"])]) == b"a b c\td e\tF\tG H\n"
