"""A biologist's day on the starter set, in headless Chromium against the real command."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from kb.api.demo import load_starter

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
PATIENCE_MS = 180_000  # kernels may have to be compiled
HOSTILE = "<img src=x onerror=alert(1)>"
HITS = "SMARCA4 BAF47 SMARCC1 SMARCC2 SMARCD1 ARID1A ARID1B BCL7A BCL7C SMARCEI CHD4 MTA1 MTA2 MBD3 HDAC1"

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")


@pytest.fixture(scope="module")
def url(module_kb, tmp_path_factory):
    load_starter(module_kb.store)
    module_kb.complexes.predict()
    # A user's own Streamlit settings must not turn anything on.
    environment = os.environ | {"STREAMLIT_BROWSER_GATHER_USAGE_STATS": "true", "STREAMLIT_SERVER_HEADLESS": "false"}
    command = [sys.executable, "-m", "kb", "--home", module_kb.home, "dashboard", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
        finally:
            process.send_signal(signal.SIGINT)
            try:
                assert process.wait(60) == 0
            finally:
                process.kill()


@pytest.fixture(scope="module")
def tab(url):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        # Without the content policy, a request that it would have stopped shows up here.
        context = browser.new_context(base_url=url, bypass_csp=True, viewport={"width": 1440, "height": 1000})
        context.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        opened = context.new_page()
        opened.hosts, opened.faults = set(), []
        context.route(lambda address: not address.startswith(url), lambda route: route.abort())
        context.on("request", lambda request: opened.hosts.add(urlsplit(request.url).netloc))
        opened.on("websocket", lambda socket: opened.hosts.add(urlsplit(socket.url).netloc))
        opened.on("pageerror", lambda error: opened.faults.append(str(error)))
        opened.on("dialog", lambda dialog: (opened.faults.append("a script ran"), dialog.dismiss()))
        assert "default-src 'self'" in opened.goto("/").headers["content-security-policy"]
        yield opened
        browser.close()


@pytest.fixture
def page(tab, url):
    yield tab
    assert tab.hosts - {""} == {urlsplit(url).netloc}
    assert tab.faults == []
    assert tab.locator(".stException").count() == 0


def settle(page):
    page.wait_for_selector('.stApp[data-test-script-state="notRunning"]')


def arrive(page, title):
    expect(page.locator(".kb-heading h1")).to_have_text(title)
    settle(page)


def menu(page, title):
    page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()
    arrive(page, title)


def search(page, text, title):
    page.get_by_label("Search", exact=True).fill(text)
    page.get_by_label("Search", exact=True).press("Enter")
    arrive(page, title)


def table(page, name):
    return page.get_by_role("table", name=name)


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).last.click()
    return Path(started.value.path()).read_bytes()


def network(page, including):
    """The box of each protein on the page, once the network that has this one is drawn."""
    boxes = """(name) => {
        const root = document.querySelector(".kb-network"), nodes = root?.cy?.nodes("[name]");
        if (!nodes?.some((node) => node.data("name") === name)) return null;
        return Object.fromEntries(nodes.map((node) => [node.data("name"), node.renderedBoundingBox()]));
    }"""
    return page.wait_for_function(boxes, arg=including).json_value()


def click_edge(page, a, b):
    middle = """([a, b]) => {
        const cy = document.querySelector(".kb-network").cy, named = (name) => cy.nodes(`[name = "${name}"]`);
        return named(a).edgesWith(named(b)).renderedMidpoint();
    }"""
    page.locator(".kb-canvas").click(position=page.evaluate(middle, [a, b]))


@pytest.mark.parametrize(
    ("identifier", "name", "partner"),
    [*((identifier, "TP53", "MDM2") for identifier in ("TP53", "p53", "P04637", "7157")), ("BRCA2", "BRCA2", "PALB2")],
)
def test_any_identifier_shows_the_partner(page, module_kb, identifier, name, partner):
    assert partner in [row["name"] for row in module_kb.lookup(identifier).partners]
    menu(page, "Overview")
    search(page, identifier, name)
    expect(table(page, f"{name} partners").get_by_role("link", name=partner, exact=True)).to_be_visible()
    assert name in network(page, partner)
    expect(page.get_by_text("of which it is an alias")).to_have_count(int(identifier == "p53"))


def test_a_complex_is_listed_once_and_leads_to_its_variants(page, module_kb):
    count, every = len(module_kb.complexes.table()), len(module_kb.complexes.table(variants=True))
    page.goto("/complexes")
    expect(page.locator(".kb-heading")).to_contain_text(f"{count:,} of {count:,}")
    page.get_by_text("All variants").click()
    expect(page.locator(".kb-heading")).to_contain_text(f"{every:,} of {every:,}")
    page.goto(f"/complex?id={module_kb.lookup('PSMA1').complexes[0]['id']}")
    expect(page.get_by_text("2 datasets").first).to_be_visible()
    table(page, "family").get_by_role("link", name="proteasome core complex", exact=True).click()
    arrive(page, "proteasome core complex")
    expect(page.get_by_text("A variant of")).to_contain_text("proteasome complex")


def test_a_page_on_another_port_is_refused(page, url):
    assert page.request.get("/_stcore/health", headers={"Origin": url}).status == 200
    assert page.request.get("/_stcore/health", headers={"Origin": "http://localhost:9"}).status == 403


def test_a_hub_is_readable_and_its_edges_have_evidence(page):
    page.goto("/protein?id=TP53")
    boxes = list(network(page, "MDM2").values())
    assert len(boxes) == 26
    assert min(box["h"] for box in boxes) > 20
    for place, a in enumerate(boxes):
        assert all(
            a["x2"] < b["x1"] or b["x2"] < a["x1"] or a["y2"] < b["y1"] or b["y2"] < a["y1"] for b in boxes[:place]
        )
    expect(page.get_by_role("link", name="UniProt P04637")).to_have_attribute("href", re.compile("uniprotkb/P04637$"))

    page.locator(".kb-pager").get_by_label("Filter").fill("mdm4")
    expect(table(page, "TP53 partners").locator("tbody tr")).to_have_count(1)
    assert b"\tMDM2\t" in download(page, "TSV")
    assert download(page, "PNG").startswith(b"\x89PNG")
    click_edge(page, "TP53", "MDM2")
    expect(page.locator(".kb-panel")).to_contain_text("starter_string")
    page.get_by_role("link", name="All about this pair").click()
    arrive(page, re.compile("TP53 and MDM2|MDM2 and TP53"))
    expect(table(page, "evidence")).to_contain_text("starter_scnet")


def test_the_day(page):
    menu(page, "Runs")
    page.get_by_role("tab", name="Start a run").click()
    page.get_by_role("radio", name="Functions").click()
    expect(page.get_by_role("combobox", name="Method")).to_have_value(re.compile("^ensemble"))
    page.get_by_text("Choose the network").click()
    page.get_by_label("Only around").fill("SMARCA4, CHD4")
    page.get_by_label("Only around").press("Enter")
    page.get_by_role("button", name="Start", exact=True).click()
    expect(page.locator(".kb-notice").first).to_contain_text("is stored")

    menu(page, "Hit list")
    expect(page.locator(".kb-heading")).to_contain_text("an example")
    page.get_by_label("Identifiers, or a table").fill(HITS)
    page.get_by_role("button", name="Analyse").click()
    expect(page.get_by_text("14 of 15 hits matched")).to_be_visible()
    settle(page)
    page.get_by_role("combobox", name="The protein that is meant").first.click()
    page.get_by_role("option", name="SMARCE1:").click()
    expect(page.get_by_text("15 of 15 hits matched")).to_be_visible()
    assert "SMARCB1" in network(page, "SMARCE1")
    expect(table(page, "hit complexes")).to_contain_text("NuRD complex")
    expect(table(page, "hit predictions")).to_contain_text("partners")
    expect(page.get_by_test_id("stCode")).to_contain_text("Benjamini-Hochberg")
    assert b"SMARCE1" in download(page, "SVG")
    assert download(page, "PDF").startswith(b"%PDF")
    assert b"NuRD complex" in download(page, "Report (HTML)")

    # An unknown protein's page says what it may do, and the list is still there afterwards.
    unknown = table(page, "hit predictions").get_by_role("link").first
    name = unknown.inner_text()
    unknown.click()
    arrive(page, name)
    page.get_by_role("tab", name="Functions").click()
    term = table(page, f"{name} predictions").get_by_role("link").first
    title = term.inner_text()
    term.click()
    arrive(page, title)
    page.go_back()
    page.go_back()
    expect(page.get_by_text("15 of 15 hits matched")).to_be_visible()
    expect(page.get_by_label("Identifiers, or a table")).to_have_value(HITS)

    menu(page, "Complexes")
    page.get_by_role("button", name=re.compile(r"^extended \d")).click()
    listed = table(page, "complexes")
    expect(listed.locator(".kb-badge")).to_have_text(["extended"] * 18)
    listed.get_by_role("link").nth(1).click()
    expect(listed.locator("tbody tr").nth(1)).to_have_class("marked")
    expect(page.locator(".kb-legend")).to_contain_text("new member")
    page.locator(".kb-section h2 a").click()
    expect(table(page, "members")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_be_visible()


def test_an_alias_is_shown_and_can_be_corrected_and_an_ambiguous_name_chosen(page):
    menu(page, "Hit list")
    page.get_by_label("Identifiers, or a table").fill("CBP; BRG1; EP300 and TP53.")
    page.get_by_role("button", name="Analyse").click()
    expect(page.get_by_text("3 of 4 hits matched")).to_be_visible()
    expect(page.get_by_text("alias of SMARCA4")).to_be_visible()
    settle(page)
    choices = page.get_by_role("combobox", name="The protein that is meant")
    choices.first.click()
    expect(page.get_by_role("option").first).to_contain_text("CREBBP")
    page.get_by_role("option").first.click()
    expect(page.get_by_text("4 of 4 hits matched")).to_be_visible()
    settle(page)
    choices.last.fill("MDM2")
    choices.last.press("Enter")
    expect(page.get_by_test_id("stCode")).to_contain_text("BRG1 to MDM2")


def test_a_hostile_name_shows_as_text(page):
    menu(page, "Upload")
    content = f"a\tb\tscore\n{HOSTILE}\tPALB2\t1\n{HOSTILE}\tBRCA2\t1\n".encode()
    page.locator("input[type=file]").set_input_files({"name": "mine.tsv", "mimeType": "text/plain", "buffer": content})
    expect(page.get_by_role("button", name="Remove mine.tsv")).to_be_visible()
    page.get_by_role("button", name="Load", exact=True).click()
    expect(page.locator(".kb-tile").first).to_have_text("2rows read")

    page.get_by_label("Search", exact=True).fill(HOSTILE[:8])
    page.locator(".kb-suggestions").get_by_text(HOSTILE).click()
    arrive(page, HOSTILE)
    box = network(page, HOSTILE)[HOSTILE]
    page.locator(".kb-canvas").click(position={"x": box["x1"] + box["w"] / 2, "y": box["y1"] + box["h"] / 2})
    expect(page.locator(".kb-panel h3")).to_have_text(HOSTILE)
    table(page, "partners").get_by_role("link", name="PALB2").click()
    arrive(page, "PALB2")
    page.locator(".kb-pager").get_by_label("Filter").fill("img")
    expect(table(page, "PALB2 partners").get_by_role("link", name=HOSTILE)).to_be_visible()
    assert page.locator("img[src=x]").count() == 0


def test_a_sequence_and_its_homologues(page, module_kb, write):
    module_kb.load(write("blast.m8", "P04637\tO15350\t58.1\t260\t105\t2\t97\t355\t115\t370\t1.2e-98\t310\n"))
    page.goto("/protein?id=TP53")
    page.get_by_role("tab", name="Sequence").click()
    expect(page.get_by_text("MEEPQSDPSV")).to_be_visible()
    expect(table(page, "TP53 homologues")).to_contain_text("1.2e-98")
    table(page, "TP53 homologues").get_by_role("link", name="TP73").click()
    arrive(page, "TP73")
    module_kb.drop("blast")


def test_a_pathway_is_searched_for_and_its_genes_are_compared_and_expanded(page):
    page.get_by_label("Search", exact=True).fill("cohesin loading")
    page.locator(".kb-suggestions").get_by_text("Cohesin Loading onto Chromatin").click()
    arrive(page, "Cohesin Loading onto Chromatin")
    assert "NIPBL" in network(page, "SMC3")

    menu(page, "Hit list")
    page.get_by_label("Identifiers, or a table").fill("wt\tko\nSMC1A\tMCM2\nSMC3\tMCM3\nRAD21\tMCM5\nSTAG2\tMCM7")
    page.get_by_role("button", name="Analyse").click()
    expect(page.get_by_role("img", name="Comparison")).to_have_js_property("complete", True)
    assert page.get_by_role("img", name="Comparison").evaluate("image => image.naturalWidth") > 300
    expect(table(page, "hit groups")).to_contain_text("cohesin")

    menu(page, "Candidates")
    page.get_by_label("Genes").fill("BBS1, BBS2, BBS4")
    page.get_by_role("button", name="Expand").click()
    expect(table(page, "candidates").get_by_role("link", name="BBS9").first).to_be_visible()
    page.reload()
    expect(page.get_by_text("are more connected than chance")).to_be_visible()
