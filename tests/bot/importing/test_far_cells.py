"""One stray cell, far from the matches, is read past or refused."""

import io
import re
import sys
import zipfile

import openpyxl
import pytest

from tests.bot.importing.test_sheets import (
    HEADER,
    ROWS,
    assert_refused,
    assert_the_six_matches,
    run_import,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the memory")


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def xlsx(stray, dimension=rb"\g<0>"):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for cells in [HEADER, *ROWS]:
        book.active.append(cells)
    book.active[stray] = "x"
    book.save(content)
    with zipfile.ZipFile(content) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return zipped({n: re.sub(rb"<dimension [^>]*>", dimension, d) for n, d in members.items()})


def ods(columns, rows):
    def cell(text):
        return f'<table:table-cell office:value-type="string" office:string-value="{text}"/>'

    table = "".join(
        f"<table:table-row>{''.join(map(cell, cells))}</table:table-row>"
        for cells in [HEADER, *ROWS]
    )
    content = f"""<office:document-content><office:body><office:spreadsheet>
        <table:table table:name="Log">{table}
        <table:table-row table:number-rows-repeated="{rows}"><table:table-cell/></table:table-row>
        <table:table-row><table:table-cell table:number-columns-repeated="{columns}"/>{cell("x")}\
</table:table-row></table:table></office:spreadsheet></office:body></office:document-content>"""
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": content,
        }
    )


@pytest.mark.parametrize("stray", ["XFD1", "XFD3", "Z3000", "A1048576"])
def test_a_stray_cell_within_reach_is_passed_over(stray):
    assert_the_six_matches(run_import(xlsx(stray)))


@pytest.mark.parametrize("dimension", [rb"\g<0>", b"", b'<dimension ref="A1:G7"/>'])
def test_a_far_cell_is_refused_whatever_the_sheet_claims(dimension):
    assert_refused(run_import(xlsx("XFD3000", dimension)), "stray cell")


def test_repeated_rows_and_columns():
    assert_refused(run_import(ods(16_000, 3000)), "stray cell")
    assert_refused(run_import(ods(16_000, 1_000_000)), "stray cell")
    assert_the_six_matches(run_import(ods(20, 3000)))


def test_a_table_away_from_the_corner_keeps_its_lines_and_letters():
    book = openpyxl.Workbook()
    book.create_sheet("Empty")
    for column, cell in zip("CDEF", ["2026-01-05", "Ann", "Bo", "ten"], strict=True):
        book.active[f"{column}4"] = cell
    book.save(content := io.BytesIO())
    flags = "--date", "C", "--side-a", "D", "--side-b", "E", "--score-a", "F", "--score-b", "0"
    assert_refused(run_import(content.getvalue(), *flags), "line 4: “ten”")
