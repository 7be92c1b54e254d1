"""A table of nodes: `--attributes`, `--show`, and asking by an attribute."""

import csv
import gzip
import io
import json

import pytest

EDGES = "g1 g2\ng2 g3\ng3 g4\ng1 g5\ng5 g3\n"
GENES = "node,symbol,length\ng1,TP53,393\ng2,MDM2,491.5\ng3,ATM,\ng4,SCO2,266\ng5,SCO2,266\n"
SHOP = "userId,movieId\n1,1\n1,2\n2,1\n2,7\n3,2\n3,7\n"


@pytest.fixture
def genes(nodekin, write):
    write("edges.txt", EDGES)

    def run(command, *words, table=GENES, **options):
        write("genes.csv", table)
        return nodekin(command, "edges.txt", "--attributes", "genes.csv", *words, **options)

    return run


def test_every_command_with_nodes_shows_attributes(genes):
    ends = {"source": "g1", "target": "g3", "source_symbol": "TP53", "target_symbol": "ATM"}
    for words in (
        ["similar", "-m", "cn", "--node", "g1"],
        ["predict", "-m", "cn", "--top", 1],
        ["score", "-m", "cn", "--pairs", "-"],
    ):
        row = genes(*words, "--show", "symbol", text="g1,g3\n").rows[0]
        assert list(row.items())[:4] == list(ends.items())
    row = genes("match", "edges.txt", "--node", "g1", "--show", "symbol").rows[0]
    assert (row["source_symbol"], row["target_symbol"]) == ("TP53", "TP53")
    assert [row["symbol"] for row in genes("embed", "--show", "Symbol").rows][:2] == [
        "TP53",
        "MDM2",
    ]
    row = genes("matrix", "-m", "cn", "--show", "symbol").rows[0]
    assert (row["source_symbol"], row["g3"]) == ("TP53", "2")
    rows = genes("explain", "g1", "g3", "-m", "cn", "--show", "symbol").rows
    assert [row["item_symbol"] for row in rows if row["step"] == "part"] == ["MDM2", "SCO2"]
    assert rows[-1]["item_symbol"] == ""


def test_numbers_stay_numbers_and_codes_stay_text(genes):
    def shown(cells):
        table = "node;value\n" + "".join(f"g{n};{cell}\n" for n, cell in enumerate(cells, 1))
        done = genes("embed", "--show", "value", "--format", "json", table=table)
        return [row["value"] for row in json.loads(done.out)][: len(cells)]

    assert shown(["1.5", "NA", "-3"]) == [1.5, None, -3]
    assert shown(["1,5", "1.200,25"]) == [1.5, 1200.25]
    for texts in (
        ["007", "12"],
        ["1,200", "3"],
        ["9007199254740993", "1"],
        ["NA", "x"],
        ["inf", "1"],
    ):
        assert shown(texts) == texts


@pytest.mark.parametrize("cells", ["3,056;43.65", "3.056;43,65"])
def test_other_columns_show_the_decimal_mark(genes, cells):
    table = f"node;length;mass\ng1;{cells}\ng2;491;1\n(2 rows)\n"
    rows = genes("embed", "--show", "length,mass", table=table).rows
    assert (len(rows), rows[0]["length"], rows[0]["mass"]) == (5, "3056", "43.65")


def test_several_columns_are_shown(genes):
    words = "predict", "-m", "cn", "--top", 1
    row = genes(*words, "--show", "symbol,length").rows[0]
    assert (row["source_length"], row["target_length"]) == ("393", "")
    assert [row] == genes(*words, "--show", "symbol", "--show", "length").rows
    assert "'symbol', 'length'" in genes(*words, "--show", "name", status=1).err
    assert "--show" in genes("embed", "--show", "symbol", "-o", "x.npy", status=2).err


def test_asking_by_symbol(genes):
    by_id = genes("predict", "-m", "cn", "--node", "g1")
    done = genes("predict", "-m", "cn", "--node", "TP53")
    assert done.out == by_id.out
    assert "'TP53' is the symbol of 'g1'" in done.err
    assert genes("predict", "-m", "cn", "--nodes", "-", text="symbol\nTP53\n").out == by_id.out
    assert genes("score", "-m", "cn", "--pairs", "-", text="TP53,ATM\n").rows[0]["cn"] == "2"
    assert genes("explain", "TP53", "ATM", "-m", "cn").rows[-1]["value"] == "2"
    assert "did you mean 'TP53'" in genes("predict", "--node", "tp53", status=1).err


def test_a_repeated_symbol_is_never_picked(genes):
    assert "the symbol of 'g4', 'g5'" in genes("predict", "--node", "SCO2", status=1).err
    done = genes("predict", "-m", "cn", "--node", "SCO2", "--node", "ATM", "--skip-unknown")
    assert "the symbol of 'g4', 'g5'" in done.err
    assert {row["source"] for row in done.rows} == {"g3"}


def test_what_does_not_name_a_node(genes):
    table = "node,title,parent\ng1,1917,g2\ng2,Up,g3\ng3,Heat,g9\n"
    for name in ("1917", "g9"):
        assert "unknown node" in genes("predict", "--node", name, table=table, status=1).err


def test_a_node_that_only_the_table_has_is_without_edges(genes):
    done = genes("info", "--format", "json", "--min-weight", 0, table=GENES + "g9,EGFR,1\n")
    info = json.loads(done.out)
    assert (info["nodes"], info["edges"], info["isolated_nodes"]) == (6, 5, 1)
    assert "1 node without edges" in done.err
    assert genes("predict", "-m", "cn", "--node", "EGFR", table=GENES + "g9,EGFR,1\n").rows == []


@pytest.mark.parametrize(
    "table",
    [
        "symbol,gene\nTP53,g1\n",
        ",ensembl,symbol\n0,g1,TP53\n1,g2,MDM2\n",
        '"symbol"\t"length"\n"g1"\t"TP53"\t393\n"g2"\t"MDM2"\t491\n',
        "id,name,symbol\n1,g1,TP53\n",
        "node,symbol\ng1,TP53\nnode,symbol\ng1,TP53\n",
    ],
)
def test_the_column_of_ids_is_found(genes, table):
    rows = genes("embed", "--show", "symbol", table=table).rows
    assert (len(rows), rows[0]["symbol"]) == (5, "TP53")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("node,symbol\ng1,A\ng2,B\ng1,C\n", "genes.csv:4: 'g1' has two rows"),
        ("node,symbol\nx1,A\n", "no column names any node"),
        ("g1,TP53\ng2,MDM2\n", "add a header"),
        ("node,symbol\ng1,A\n,B\n", "genes.csv:3: the row lacks a node"),
        ("node,a,a\ng1,1,2\n", "two columns are headed 'a'"),
        ("node,symbol\ng1,A\ng2,B\ng3,C,D\n", "too many cells"),
        (b"node,symbol\ng1,caf\xe9\n", "--encoding"),
    ],
)
def test_a_table_that_cannot_be_joined(genes, table, message):
    assert message in genes("info", table=table, status=1).err


def test_text_stays_text_in_csv(genes):
    table = 'node,=kind\ng1,=HYPERLINK(1)\ng2,"a,b"\n'
    done = genes("embed", "--show", "=kind", "--format", "csv", table=table)
    rows = list(csv.reader(io.StringIO(done.out)))
    assert [row[1] for row in rows[:3]] == ["'=kind", "'=HYPERLINK(1)", "a,b"]


def test_a_table_belongs_to_the_side_of_its_heading(nodekin, write):
    write("shop.csv", SHOP)
    write("movies.csv", "movieId,name\n1,Jaws\n2,Up\n7,Heat\n3,Alien\n")
    write("users.csv", "user_id,name\n1,Ann\n")
    tables = "--attributes", "movies.csv", "--attributes", "users.csv", "--show", "name"
    [row] = nodekin("predict", "shop.csv", "-m", "l3", "--node", "Ann", *tables).rows
    assert list(row.values())[:4] == ["1", "7", "Ann", "Heat"]
    rows = nodekin("embed", "shop.csv", *tables).rows
    assert [(row["side"], row["name"]) for row in rows if row["node"] == "3"] == [
        ("left", ""),
        ("right", "Alien"),
    ]
    assert "unknown node" in nodekin("predict", "shop.csv", "--node", "Up", *tables, status=1).err


def test_a_side_without_the_attribute_has_a_column_only_for_programs(nodekin, write):
    write("shop.csv", SHOP)
    write("movies.csv", "movieId,title,year\n1,Jaws,1975\n2,Up,2009\n7,Heat,1995\n")
    words = "predict", "shop.csv", "-m", "l3", "--attributes", "movies.csv", "--show", "title,year"
    assert nodekin(*words).rows[0]["source_title"] == ""
    for side, shown in (("left", "target"), ("right", "source")):
        header = nodekin(*words, "--side", side, "-k", 1, "--format", "table").out.split()[:5]
        assert header == ["source", "target", f"{shown}_title", f"{shown}_year", "rank"]


def test_a_table_of_an_unknown_side_is_asked_about(nodekin, write):
    write("shop.csv", SHOP)
    words = "embed", "shop.csv", "--attributes", "-", "--show", "name"
    done = nodekin(*words, text="id,name\n1,Jaws\n", status=1)
    assert "try: --attribute-side right" in done.err
    by_option = nodekin(*words, "--attribute-side", "right", text="id,name\n1,Jaws\n")
    assert [row["name"] for row in by_option.rows] == ["", "", "", "Jaws", "", ""]
    assert nodekin(*words, text="node,side,name\n1,right,Jaws\n").out == by_option.out


@pytest.mark.parametrize("kind", ["graphml", "gml", "gexf"])
def test_a_graph_files_own_attributes(nodekin, tmp_path, kind):
    networkx = pytest.importorskip("networkx")
    graph = networkx.Graph([("a", "b"), ("b", "c")])
    networkx.set_node_attributes(graph, {"a": "red", "c": "blue"}, "colour")
    networkx.set_node_attributes(graph, {"a": 2.5, "b": 1.0, "c": 4.0}, "size")
    getattr(networkx, f"write_{kind}")(graph, tmp_path / "graph")
    [row] = nodekin("predict", "graph", "-m", "cn", "--show", "colour,size").rows
    assert list(row.values())[:6] == ["a", "c", "red", "blue", "2.5", "4"]


def test_gene_symbols_beside_ids(nodekin, shared):
    path = shared / "data/tasks/huri-symbols.tsv.gz"
    with gzip.open(path, "rt") as lines:
        symbols = dict(line.rstrip("\n").split("\t") for line in lines)
    words = "predict", shared / "data/links/huri.tsv.gz", "-m", "l3", "--attributes", path
    rows = nodekin(*words, "--show", "symbol", "--node", "TP63").rows
    assert len(rows) == 10
    assert all(row["source_symbol"] == symbols[row["source"]] == "TP63" for row in rows)
    assert all(row["target_symbol"] == symbols.get(row["target"], "") for row in rows)
    error = nodekin(*words, "--node", "MATR3", status=1).err
    assert [gene in error for gene, symbol in symbols.items() if symbol == "MATR3"] == [True, True]


STAFF = {
    "ids": [3, 1, 5, 2, 6],  # Node 6 has no edges.
    "names": ["Cy", "Ann", "Ed", "Bo", "Flo"],
    "from 0": range(5),
    "from 1": range(1, 6),
    "shuffled": [2, 5, 1, 4, 3],
    "clubs": [1, 2, 2, 1, 2],
}


def staff_table(heading, columns):
    rows = zip(*(STAFF[column] for column in columns.split(",")), strict=True)
    return heading + "".join("\n" + ",".join(map(str, row)) for row in rows)


@pytest.mark.parametrize(
    ("heading", "columns"),
    [
        (",employee,who", "from 0,ids,names"),
        (",who,employee_id", "from 0,names,ids"),
        (",index,employee_id,who", "from 0,shuffled,ids,names"),
        (",Unnamed: 0,employee,who", "from 0,from 0,ids,names"),
        ("S.No,employee,who", "from 1,ids,names"),
        ("#,id,who", "from 1,ids,names"),
        ("# node,name,who", "ids,names,names"),
        ("rank,member,who", "from 1,ids,names"),
        ("club,who,employee", "clubs,names,ids"),
        (",who,rank", "ids,names,from 1"),
        (",club,who", "ids,clubs,names"),
        ("node,mentor,who", "ids,shuffled,names"),
    ],
)
def test_small_numbers_are_not_taken_for_the_ids(nodekin, write, heading, columns):
    words = "--attributes", write("people.csv", staff_table(heading, columns)), "--show", "who"
    done = nodekin(
        "predict", write("staff.txt", "1 2\n2 3\n3 5\n"), *words, "-m", "cn", "--node", 1
    )
    assert (done.rows[0]["source_who"], done.rows[0]["target_who"]) == ("Ann", "Cy")


@pytest.mark.parametrize(
    ("heading", "columns"),
    [
        ("no,who,mentor", "ids,names,shuffled"),
        (",index,who", "from 1,ids,names"),
        ("Lfd,employee,who", "from 1,ids,names"),
        ("id,employee,who", "from 0,ids,names"),
    ],
)
def test_two_columns_that_could_hold_the_ids_are_asked_about(nodekin, write, heading, columns):
    words = "--attributes", write("people.csv", staff_table(heading, columns))
    done = nodekin("info", write("staff.txt", "1 2\n2 3\n3 5\n"), *words, status=1)
    assert "could each hold the nodes' ids" in done.err
