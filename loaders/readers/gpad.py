"""GO annotations in GPAD 1.1, 1.2 and 2.0."""

import re

from kb.loaders.parsing import Format, Sample, Tally, first_filled
from kb.loaders.parsing.annotations import GO_TERM, add_annotations, stated_date
from kb.loaders.source import Source

_COLUMNS = {"first": 0, "second": 1, "term": 3, "qualifier": 2, "evidence": 5, "properties": 11}
# GO's evidence codes for the Evidence Ontology's classes. A class that is not here stays as written.
_CODES = {
    "EXP": [269], "IDA": [314], "IPI": [353], "IMP": [315], "IGI": [316], "IEP": [270],
    "HTP": [6056], "HDA": [7005], "HMP": [7001], "HGI": [7003], "HEP": [7007],
    "IBA": [318], "IBD": [319], "IKR": [320], "IRD": [321],
    "ISS": [250], "ISO": [266], "ISA": [247], "ISM": [255], "IGC": [317], "RCA": [245],
    "TAS": [304], "NAS": [303], "IC": [305], "ND": [307],
    "IEA": [203, 249, 256, 265, 322, 323, 363, 364, 366, 501, 7322, 7669],
}  # fmt: skip
_EVIDENCE = {f"ECO:{number:07}": code for code, numbers in _CODES.items() for number in numbers}
# Version 2.0 gives the relation by its id.
_RELATIONS = {
    "RO:0002327": "enables",
    "RO:0002326": "contributes_to",
    "RO:0002331": "involved_in",
    "RO:0002263": "acts_upstream_of",
    "RO:0004034": "acts_upstream_of_positive_effect",
    "RO:0004035": "acts_upstream_of_negative_effect",
    "RO:0002264": "acts_upstream_of_or_within",
    "RO:0004032": "acts_upstream_of_or_within_positive_effect",
    "RO:0004033": "acts_upstream_of_or_within_negative_effect",
    "RO:0001025": "located_in",
    "RO:0002432": "is_active_in",
    "RO:0002325": "colocalizes_with",
    "BFO:0000050": "part_of",
}


def recognise(sample: Sample) -> object:
    return sample.stated(r"!\s*gpad?-version:(.*)") or sample.mostly(
        lambda cells: len(cells) >= 10 and re.fullmatch(GO_TERM, cells[3]) and cells[5].startswith("ECO:")
    )


def read(sample: Sample, tally: Tally) -> Source:
    is_second_version = sample.mostly(lambda cells: ":" in cells[0])
    for batch in tally.batches(sample.start(), _COLUMNS):
        database, identifier = batch["first"], batch["second"]
        if is_second_version:  # the first two columns became one, and the second now holds NOT
            batch = batch.assign(qualifier=batch["second"] + "|" + batch["qualifier"].replace(_RELATIONS))
            identifier = database.str.replace("^[^:]*:", "", regex=True)
            database = database.str.replace(":.*", "", regex=True)
        stated = batch["properties"].str.replace(r"^(?:.*go_evidence=(\w+))?.*$", r"\1", regex=True)
        evidence = first_filled(stated, batch["evidence"].replace(_EVIDENCE))
        add_annotations(tally, batch.assign(database=database, id=identifier, evidence=evidence))
    return tally.source("annotations", stated_date(sample))


FORMATS = (Format("gpad", "GO annotations (GPAD)", recognise, read),)
