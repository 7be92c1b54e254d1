"""A sheet is read by the rules of text."""

import datetime
import zipfile

import openpyxl
import pytest

import nodekin as nk

LOG = [
    [],
    [None, "Deliveries in January"],
    [],
    [None, "From", "To", "Amount", "Date"],
    [None, 1, 2, 1.234, datetime.date(2024, 1, 5)],
    [None, 2, 12345678901, 2, datetime.datetime(2024, 1, 9, 12, 30)],
    [None, "Total", None, 3.234],
]
PEOPLE = [["id", "name", "member"], [1, 'Ann "A", Jr.\nof Ely', True], [2, "=Bo", False]]


@pytest.fixture
def book(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(name, **sheets):
        made = openpyxl.Workbook()  # Its first sheet stays empty.
        for title, rows in sheets.items():
            sheet = made.create_sheet(title)
            sheet.sheet_state = "hidden" if title == "Hidden" else "visible"
            for row in rows:
                sheet.append(row)
            for cell in (cell for row in sheet for cell in row if cell.data_type == "f"):
                cell.data_type = "s"
        made.save(name)
        return name

    return save


def test_titles_totals_numbers_and_dates(book):
    graph = nk.read(book("log.xlsx", Log=LOG, Hidden=PEOPLE))
    assert graph.nodes.tolist() == [1, 2, 12345678901]
    assert graph.to_scipy()[[1]].data.tolist() == [1.234, 2]
    assert nk.read("log.xlsx", since="2024-01-09").edge_count == 1


@pytest.mark.parametrize("header", [[["source", "target"]], [["who", "whom"]], []])
@pytest.mark.parametrize("rounded", [4111111111111110, 1234567890123450000])
def test_ids_that_a_sheet_has_rounded_are_refused(book, header, rounded):
    rows = [*header, [1, 2], [2, rounded], [rounded, 3]]
    with pytest.raises(nk.Error, match=rf"ids\.xlsx:{len(header) + 2}: the id .* has been rounded"):
        nk.read(book("ids.xlsx", Ids=rows))


def test_long_numbers_may_be_weights_and_long_ids_text(book):
    rows = [["source", "target", "weight"], ["1234567890123456789", 10**15 - 1, 1.5e18]]
    graph = nk.read(book("ids.xlsx", Ids=rows))
    assert graph.nodes.tolist() == [10**15 - 1, 1234567890123456789]
    assert graph.to_scipy().data.tolist() == [1.5e18] * 2


def test_several_sheets_need_a_choice(book, nodekin):
    book("all.xlsx", Log=LOG, People=PEOPLE)
    assert "'Log', 'People'; choose one" in nodekin("info", "all.xlsx", status=1).err
    with pytest.raises(nk.Error, match="no sheet 'log'"):
        nk.read("all.xlsx:log")
    graph = nk.read("all.xlsx", member="Log", attributes="all.xlsx:People")
    assert list(graph.attributes)[:2] == [(1, PEOPLE[1][1], "true"), (2, "=Bo", "false")]


def test_an_error_names_the_sheet_s_row(book):
    with pytest.raises(nk.Error, match=r"log\.xlsx:6: .*'many'"):
        nk.read(book("log.xlsx", Log=[*LOG[:5], [None, 2, 3, "many", "2024-01-06"], *LOG[4:6]]))


def test_a_matrix_a_list_of_nodes_and_a_pattern(book, tmp_path):
    cells = [[None, "a, b", "c", "d"], ["a, b", 0, 2, None], ["c", 2, 0, 1], ["d", None, 1, 0]]
    graph = nk.read(book("matrix.xlsx", Cells=cells))
    assert graph.to_scipy().toarray().tolist() == [[0, 2, 0], [2, 0, 1], [0, 1, 0]]
    some = tmp_path / book("some.xlsx", Some=[["d"], ["a, b"]])
    assert graph.embed(nodes=some)["node"].tolist() == ["d", "a, b"]
    for day in (1, 2):
        book(f"day{day}.xlsx", Log=[["source", "target"], [day, day + 1]])
    assert nk.read("day*.xlsx").nodes.tolist() == [1, 2, 3]


def test_opendocument(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    row = f"<table:table-row>{cell}{cell}</table:table-row>"
    table = f'<table:table table:name="S">{row.format("source", "target")}{row.format("a", "b")}'
    with zipfile.ZipFile(tmp_path / "edges.ods", "w") as packed:
        packed.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        packed.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        packed.writestr(
            "content.xml", f"<office:spreadsheet>{table}</table:table></office:spreadsheet>"
        )
    assert nk.read(tmp_path / "edges.ods").nodes.tolist() == ["a", "b"]


def test_a_damaged_workbook_and_one_in_an_archive(book, write):
    with pytest.raises(nk.Error, match=r"old\.xls: cannot decode it"):
        nk.read(write("old.xls", b"\xd0\xcf\x11\xe0" + bytes(600)))
    with zipfile.ZipFile("both.zip", "w") as packed:
        packed.writestr("edges.csv", "a,b\n")
        packed.write(book("log.xlsx", Log=LOG))
    assert nk.read("both.zip:edges.csv").edge_count == 1
    with pytest.raises(nk.Error, match="unpack it first"):
        nk.read("both.zip", member="log.xlsx")
