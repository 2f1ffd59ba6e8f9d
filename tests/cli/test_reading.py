import io
import sys
from fractions import Fraction

import pytest

from perceptron_fp.cli import reading
from perceptron_fp.cli.reading import read_table, read_text

from ..common import F, T

SAVED = {
    "spaces": "1.5 2 1\n-0.25   3 0",
    "spaces, then a tab": "1.5 2\t+1\t\n-0.25 3\t-1\t\n",
    "tabs": "first x\tsecond x\tthe label\n1.5\t2\tYes\n-0.25\t3\tNO\n",
    "commas": "1.5, 2, true\n-0.25, 3, FALSE\n",
    "semicolons": "a;b;y\n1,5;2;1\n-0,25;3;0\n",
    "semicolons with points": "1.5;2;1.0\n-.25;3;0.0\n",
    "spaces with decimal commas": "1,5 2 1\n-0,25 3 0\n",
    "quotes": '"a, cm","b\nwrapped","y"\n"1,5","2","1"\n"-0,25","3","0"\n',
    "a title": "Homework 1\n\na,b,y\n1.5,2,1\n-0.25,3,0\n",
    "a title alone": "Flowers, measured in 2024\n1.5,2,1\n-0.25,3,0\n",
    "a title among spaces": "Homework 1 data\n1.5 2 1\n-0.25 3 0\n",
    "a padded title": "Flowers;;\n;;\na;b;y\n1,5;2;1\n;;\n-0,25;3;0\n;;\n",
    "comments": "# a b y\n1.5 2 1\n# 9 9 1\n-0.25 3 0\n",
    "margins": ",a,b,y,\n,1.5,2,1,\n,-0.25,3,0,\n",
    "other line ends": "\r\n1.5,2,1\r\n\r\n\N{MINUS SIGN}25e-2,3,0\r",
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_tables_as_people_save_them(text):
    assert read_table(text).samples == [([1.5, 2], T), ([-0.25, 3], F)]


REST = "\n3,4,1\n5,6,0\n"
REFUSED = [
    ("1.o,2,1" + REST, "line 1, column 1: '1.o' is not a number"),
    ("l,O,1" + REST, "line 1, column 1"),
    ("1,2,ture" + REST, "line 1, column 3: the label 'ture'"),
    ("#N/A,2,1" + REST, "line 1, column 1"),
    ("1 2 1" + REST, "line 1: most rows have 3"),
    ("1;2;yes" + REST, "line 1: most rows have 3"),
    ("1.2,1" + REST, "line 1: most rows have 3"),
    ("x,1" + REST, "line 1: most rows have 3"),
    ("1,," + REST, "line 1, column 2: the cell is empty"),
    ("a,b,y\n1x,2x,1x" + REST, "line 2, column 1"),
    ("l 2 1\n3 4 1\n", "line 1, column 1"),
    ("l O 1\n3 4 0\n", "line 1, column 1"),
    ("1\t\t1\n3\t4\t1\n", "line 1, column 2: the cell is empty"),
    ("1,2,1\n3,4,5,1" + REST, "line 2: most rows have 3 cells, but this has 4"),
    ("1,2,1\na,b,y" + REST, "line 2, column 1"),
    ("1,nan,1" + REST, "'nan' is not a number"),
    ("1,1_0,1" + REST, "'1_0' is not a number"),
    ("1,1/2,1" + REST, "date or a fraction"),
    ("1,2,-1" + REST, r"line 3, column 3: .*both 0 \(line 3\) and -1 \(line 1\)"),
    ('1,"1,234",1' + REST, "line 1, column 2: '1,234' is ambiguous"),
    ("1.234;2;1\n", "line 1, column 1: '1.234' is ambiguous"),
    ("1,5;1.234;1\n", "column 2: '1.234' has a point"),
    ("1.234,5;2;1\n", "thousands separators"),
    ("1 234\t5\t1\n2 345\t6\t0\n", "thousands separators"),
    ('1,"2,1' + REST, "line 1: a quote is not closed"),
    (",a,y\n0,5,1\n1,6,0\n", "line 1: the first column has no name"),
    ('"a" "y"\n"1" 5 1\n"2" 6 0\n', "line 1: the first column has no name"),
    ("a,y\n1,5,1\n2,5,0\n7,5,0\n", "line 1: the header has 2 cells"),
    ("1e999,1\n", "range of a float"),
    ("1e-999,1\n", "range of a float"),
    ("9007199254740993,0.5,1\n", "line 1, column 1: .*more digits"),
    ("a,b,y\n", "line 1: there are no rows of numbers"),
    ("1\n0\n", "at least one feature"),
    ("\n", "no rows"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED)
def test_no_row_is_dropped_or_guessed(text, message):
    with pytest.raises(ValueError, match=message):
        read_table(text)


@pytest.mark.parametrize(
    "cell", ["1e999999999", "1e-999999999", "9" * 5000, "9" * 200_000], ids=len
)
def test_huge_cells_are_refused_under_exact(cell):
    with pytest.raises(ValueError, match=r"line 2.*(limit|400 characters)"):
        read_table(f"1,1\n{cell},1\n", exact=True)


def test_exact_reads_as_written():
    assert read_table("0.1 1e-2 1", exact=True).samples == [
        ([Fraction(1, 10), Fraction(1, 100)], T)
    ]


def test_the_decimal_mark():
    assert read_table("1,234;1").samples == [([1.234], T)]
    assert read_table("1.234;1", decimal="point").samples == [([1.234], T)]


@pytest.mark.parametrize("label", ["Kind", "kind", "1"])
def test_named_labels(label):
    text = "Kind,x\nbig cat,1\n\ndog,2\nBig Cat,3\neel,4\n"
    table = read_table(text, label=label, positive="big cat")
    assert table.samples == [([1], T), ([2], F), ([3], T), ([4], F)]
    assert (table.lines, table.names) == ([2, 4, 5, 6], ["x"])
    assert table.notes == ["False labels: 'dog' (1), 'eel' (1)"]


@pytest.mark.parametrize(
    ("first", "options", "message"),
    [
        ("1,5,setsoa", {}, "line 1, column 3: .*typo"),
        ("l,O,setosa", {}, "line 1, column 1"),
        ("1,5,", {}, "line 1, column 3: the label is empty"),
        ("1,5,NA", {}, "line 1, column 3: the label is missing"),
        ("0,1,species", {}, "line 1: this could be a header"),
        ("a,b,c", {"positive": "rose"}, "no label is 'rose'"),
        ("a,b,c", {"label": "4"}, "from 1 to 3"),
        ("a,a,c", {"label": "a"}, "names 2 columns"),
    ],
)
def test_named_labels_are_not_guessed(first, options, message):
    with pytest.raises(ValueError, match=message):
        read_table(
            f"{first}\n1,2,setosa\n3,4,setosa\n5,6,other", **{"positive": "setosa"} | options
        )


def test_bytes(monkeypatch):
    def read(data):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return read_text("-")

    assert read(b"\xef\xbb\xbf1,1") == "1,1"
    with pytest.raises(ValueError, match="line 2: this is not UTF-8"):
        read(b"\xef\xbb\xbf1,1\n\xe9,1")
    with pytest.raises(ValueError, match="line 1: this is not UTF-8"):
        read("1,1".encode("utf-16-le"))
    monkeypatch.setattr(reading, "SIZE_LIMIT", 3)
    with pytest.raises(ValueError, match="larger than the limit"):
        read(b"1,1\n")
