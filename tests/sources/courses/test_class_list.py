import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.names import folded
from arena.sources.courses.class_list import read_class_list

NAMES = ["Ada Lovelace", "Borel, Émile"]
CLEAN = 'Name,Email\nAda Lovelace,ada@example.org\n"Borel, Émile",emile@example.org\n'


def names_in(folder, content, column=None):
    path = folder / "class.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [it.name for it in read_class_list(path, column, Listener())]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        "NAME\tE-Mail\r\nAda Lovelace\ta@x\r\nBorel, Émile\te@x\r\n".encode("utf-16"),
        "Nr;Name;Mark\n1;Ada Lovelace;1,5\n2;Borel, Émile;2,5\n",
        "sep=;\nName;Email\nAda Lovelace;a@x\nBorel, Émile;e@x\n",
        'Students,\n,\nName,Email\n\n Ada\xa0Lovelace ,a@x\n,\n"Borel, Émile",e@x\n,\n',
        'Ada Lovelace\n"Borel, Émile"',
        'Name,Essay; part 1,Mark\nAda Lovelace,1,1\n"Borel, Émile",2,2\n',
        "Class 7\nName;Essay, part 1\nAda Lovelace;1,5\nBorel, Émile;2,5\n",
        'Ada Lovelace,\n"Borel, Émile",\n',
        f"```csv\n{CLEAN}```\n",
        'name\nAda Lovelace\n"Borel, Émile"\n',
        'Name\nAda Lovelace\n"Borel, Émile"\nName\nada lovelace\n',
        'Last name,First name\nLovelace,Ada\nÉmile,"Borel,"\n',
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, content):
    assert names_in(tmp_path, content) == NAMES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Ada,ada@x\nAlan,alan@x\n", "has no column headed Name.*`column` takes a heading"),
        ("Name,Email\nAda,a@x\nada,b@x\n", "line 3: 'ada' is also on line 2, with other details"),
        ("Name,Email\nAda,a@x\n,b@x\n", "line 3: the name is empty"),
        ("Name,Email\nBorel, Emile,e@x\n", "line 2: has more cells than the header"),
        ('Name\n"Ada\nAlan\nEmmy\n', "a quotation mark above is never closed"),
        (f"Name\n{'x' * 65}\n", "line 2: the name is longer than 64"),
        ("Name\nA\x1b[2Jda\n", "line 2: the name holds a control character"),
        ("E-mail\nada@example.org\n", "has no column headed Name"),
        (b"Name\nA\x81da\xff\n", "is neither UTF-8 nor Windows-1252"),
        ("Name\n", "has 0 names"),
        ("", "has 0 names"),
        ("".join(f"n{it}\n" for it in range(1001)), "has 1,001 names"),
    ],
    ids=lambda it: it[:30],
)
def test_a_list_that_could_be_misread_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=rf"class\.csv.*{cause}"):
        names_in(tmp_path, content)


def test_a_comma_in_a_list_of_one_column_is_part_of_the_name(tmp_path):
    assert names_in(tmp_path, "Name\nDoe, A\nRoe, B\n") == ["Doe, A", "Roe, B"]


def test_a_column_is_chosen_by_heading_or_number_and_a_team_gets_one_token(tmp_path):
    teams = "Name,Group\nAda,Red\nAlan,Red\nEmmy,Blue\n"
    assert names_in(tmp_path, teams, "group") == names_in(tmp_path, teams, "2") == ["Red", "Blue"]
    assert names_in(tmp_path, "1,Ada\n2,Alan\n", "2") == ["Ada", "Alan"]


_name = st.text("abÉß,;\"' =-", min_size=1, max_size=8).map(lambda it: " ".join(f"x{it}".split()))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(_name, min_size=1, max_size=5, unique_by=folded),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_whatever_a_spreadsheet_writes_is_read_back(tmp_path_factory, names, separator, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("Nr", "Name"), *enumerate(names)])
    assert names_in(tmp_path_factory.mktemp("list"), text.getvalue().encode(encoding)) == names
