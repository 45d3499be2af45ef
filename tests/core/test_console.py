"""What the read-only console refuses at any depth, and how a query is stopped."""

import signal
import socket
import subprocess
import sys
import time

import pytest

from kb import KbError
from kb.store import console
from kb.store.console import Limits
from tests.graph_checks import column

ENDLESS = "UNWIND range(1, 1000000) AS i UNWIND range(1, 1000000) AS j RETURN sum(j)"
NESTS = [
    "{}",
    "RETURN [x IN [1] | COLLECT {{ {} }}]",
    "RETURN CASE WHEN rand() < 2 THEN COUNT {{ CALL () {{ {} }} RETURN 1 }} END",
    "RETURN reduce(all = true, x IN [1] | all AND EXISTS {{ {} }})",
]
DISGUISES = [
    "{} ",
    "WITH 1 AS call {}",
    "WITH 1 AS AS {}",
    "WITH 1 AS a$ {}",
    "WITH '//' AS a {}",
    "WITH '/*' AS a {} /* */",
    r"WITH '\\' AS a {} /* ' */",
    r"WITH '\'' AS a {} /* ' */",
    r"WITH '\u0027 AS a {} /* ' */",
    r"WITH '\u005c'' AS a {} /* ' */",
    r"WITH '\\u005c' AS a {} /* ' */",
    r"WITH 1 AS `\` {} /* ` */",
    "WITH 1 AS `a``'` {} /* ' */",
    "/* ' /* */ {} /* ' */",
    "// '\r{} /* ' */",
    r"// \u000a {}",
]


def hidden(clause):
    return [NESTS[1].format(disguise.format(clause)) for disguise in DISGUISES] + [n.format(clause) for n in NESTS]


def assert_refused(kb, query, message, limits):
    kb.store.database.read("EXPLAIN " + query)  # Neo4j itself would take it
    with pytest.raises(KbError, match=message):
        kb.cypher(query, limits=limits)


def running(kb):
    rows = kb.store.database.read("SHOW TRANSACTIONS YIELD currentQuery")
    return [row["currentQuery"] for row in rows if "range(" in row["currentQuery"]]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_load_csv_is_refused_wherever_it_hides(kb):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        rest = f' FROM "http://127.0.0.1:{listener.getsockname()[1]}/rows.csv" AS row RETURN row'
        spelled = ["load\u00a0cSv", "LOAD/**/CSV", "LOAD //\nCSV WITH HEADERS", r"\u004cOAD\u0020CS\u0056"]
        for query in hidden("LOAD CSV" + rest) + [NESTS[1].format(words + rest) for words in spelled]:
            for limits in (None, Limits()):
                assert_refused(kb, query, "cannot (use LOAD CSV|call LOAD)", limits)
        assert_refused(kb, NESTS[1].format(r"LOAD\u+020CSV" + rest), "four hexadecimal digits", None)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_procedures_and_functions_are_refused_wherever_they_hide(kb):
    spelled = ["call`dbms`.`info`()", "CALL dbms /**/ . info ()", "OPTIONAL CALL dbms.info()", r"CALL dbms\u002einfo()"]
    rest = " YIELD name RETURN name"
    for query in hidden("CALL dbms.info()" + rest) + [NESTS[1].format(words + rest) for words in spelled]:
        assert_refused(kb, query, r"cannot call dbms\.info", None)
    for value in ("gds.version()", "`gds` . version /**/ ()", "[1][0..size(gds.version())]", "{call: gds.version()}"):
        for nest in NESTS:
            assert_refused(kb, nest.format(f"RETURN {value} AS v"), r"cannot call gds\.version", Limits())


@pytest.mark.parametrize(
    ("query", "value"),
    [
        ("RETURN 'LOAD CSV FROM x CALL a.b() c.d()'", "LOAD CSV FROM x CALL a.b() c.d()"),
        (r"RETURN 'it\'s LOAD CSV \\u'", r"it's LOAD CSV \u"),
        ("RETURN 1 AS `LOAD CSV a.b()` // CALL a.b()\n /* LOAD CSV */", 1),
        ("WITH {call: 1, load: 2} AS call RETURN call.call + call.load AS csv ORDER BY call DESC", 3),
        ("OPTIONAL MATCH (n:Call WHERE n.call IN (['a'])) CALL (n) { RETURN 1 AS one } RETURN one", 1),
        ("RETURN [x IN [1] | COUNT { CALL db.ping() YIELD success RETURN success }]", [1]),
        ("RETURN duration.inDays(date('2020-01-01'), date('2020-01-03')).days", 2),
    ],
)
def test_harmless_queries_with_the_same_words_run(kb, query, value):
    assert kb.cypher(query, limits=Limits(60)).rows == [[value]]


def test_one_huge_row_is_cut_off(kb):
    with pytest.raises(KbError, match="size limit of 1 MB"):
        kb.cypher("RETURN range(1, 1000000)", limits=Limits(60, megabytes=1))
    assert kb.cypher("RETURN range(1, 100000)", limits=Limits(60, megabytes=1)).rows == [[list(range(1, 100001))]]
    assert len(column(kb, "RETURN range(1, 1000000)")[0]) == 1_000_000  # the connection keeps no limit


def test_the_caller_does_not_wait_for_an_expression_that_neo4j_cannot_stop(kb, monkeypatch):
    monkeypatch.setattr(console, "MOST_LINGERING", 1)
    query = "RETURN reduce(sum = 0, i IN range(1, $steps) | sum + 1)"
    assert kb.cypher(query, {"steps": 3}, limits=Limits(60)).rows == [[3]]
    with pytest.raises(KbError, match="time limit"):
        kb.cypher(query, {"steps": 200_000_000}, limits=Limits(0.5))
    assert running(kb) == [query]
    with pytest.raises(KbError, match="still busy"):
        kb.cypher("RETURN 1", limits=Limits(60))
    wait_until(lambda: not running(kb))
    assert kb.cypher("RETURN 1", limits=Limits(60)).rows == [[1]]


@pytest.mark.parametrize("arguments", [[ENDLESS], ["--write", f"CREATE (:Note) WITH 1 AS one {ENDLESS}"]])
def test_the_first_ctrl_c_ends_the_command_and_its_query(kb, arguments):
    # Tests that run in the background inherit an ignored Ctrl-C.
    program = "import signal, kb.cli.main; signal.signal(2, signal.default_int_handler); kb.cli.main.main()"
    command = [sys.executable, "-c", program, "--home", kb.home, "cypher", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_until(lambda: arguments[-1] in running(kb))
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert (process.returncode, "Traceback" in errors) == (130, False)
    wait_until(lambda: not running(kb))
    assert column(kb, "MATCH (n:Note) RETURN count(n)") == [0]
