"""Short ways to write a file and to look at what was read."""

import io
import zipfile

import openpyxl

from kb.loaders.source import ROLES, SET_KINDS, TABLES


def tsv(*rows):
    """Rows written with ¦ between cells."""
    return "".join(row.replace("¦", "\t") + "\n" for row in rows)


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def archive(files, compression=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as opened:
        for name, text in files.items():
            opened.writestr(name, text)
    return content.getvalue()


def cells(source, table, *columns):
    return [tuple(row) for row in source.tables[table][list(columns)].itertuples(index=False)]


def edges(source):
    return cells(source, "interactions", "a", "b", "weight")


def claims(source, subject):
    rows = cells(source, "identifiers", "subject", "value", "role")
    return {(value, role) for about, value, role in rows if about == subject and (value, role) != (subject, "id")}


def members(source):
    return source.tables["sets"].groupby("name", sort=False)["protein"].agg(list).to_dict()


def reasons(source):
    return dict(zip(source.skipped["line"], source.skipped["reason"], strict=True))


def check_contract(source):
    """What loaders/source.py promises of every file."""
    first = next(iter(source.tables.values()))
    assert source.rows == first["line"].nunique() + len(source.skipped) + sum(source.filtered.values())
    for name, table in source.tables.items():
        assert set(TABLES[name]) <= set(table.columns)
        complete = table[list(TABLES[name])] if name == "values" else table.drop(columns="score", errors="ignore")
        assert not complete.isna().any(axis=None)
        for column in {"a", "b", "subject", "protein", "term", "set"} & set(table.columns):
            assert table[column].dtype == "str"
            assert (table[column] != "").all()
    if "interactions" in source.tables:
        assert source.tables["interactions"]["weight"].between(0, 1, inclusive="right").all()
    if "identifiers" in source.tables:
        assert source.tables["identifiers"]["role"].isin(ROLES).all()
    if "sets" in source.tables:
        assert source.tables["sets"]["kind"].isin(SET_KINDS).all()
    return source
