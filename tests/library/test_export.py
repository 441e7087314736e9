import csv
import io
import json
from html.parser import HTMLParser

import pytest

from cobsmith.library.database import index_path
from cobsmith.library.export.csv import to_csv
from cobsmith.library.records import Listing, ListingKind
from cobsmith.operations.library.add import add
from tests.support.library import titles, toy

MARKUP = '</script><img src=x onerror="alert(1)">{{7*7}}'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.mark.parametrize("form", ["json", "csv", "html"])
def test_no_export_tells_where_the_collection_is_kept(run, shelf, tmp_path, form):
    assert "6 add-ons" in run("library", "export", "-o", tmp_path / f"all.{form}").stdout
    content = (tmp_path / f"all.{form}").read_bytes()
    assert b"shelf/pack.zip/extras/classic.zip/kite.cob" in content
    assert tmp_path.name.encode() not in content
    assert run("library", "export", "--format", form).stdout_bytes == content


def test_json_can_be_confined_to_one_download(run, shelf):
    addons = json.loads(run("library", "export", "--in", shelf / "pack.zip").stdout)["addons"]
    assert [addon["title"] for addon in addons] == ["Kite", "Rubber Ball", "Rubber Ball"]


def test_csv_has_a_row_for_each_addon_and_classifiers_that_are_no_dates(run, shelf):
    table = rows(run("library", "export", "--format", "csv").stdout_bytes)
    assert [row["title"] for row in table] == titles()
    assert table[-1]["classifiers"] == "[2 21 1102]"


@pytest.mark.parametrize(
    ("title", "cell"),
    [
        *((text, f"'{text}") for text in ("=1+1", "+A1", "-A1", "@SUM(A1)", " =A1", "TRUE")),
        *((text, f"'{text}") for text in ("2 21 1102", "1/2", "007", "1e5", "March 3", "5 pm")),
        ("a;=A1", "a;'=A1"),
        ("\t=A1", "\\t=A1"),
        *((text, text) for text in ("Ball 2", "3 Toys", "May", "Hi-bounce", 'a "b", c')),
    ],
)
def test_a_cell_stays_text(title, cell):
    listing = Listing("0", "/a", "a", "/a", ListingKind.AGENT, "pray", title)
    assert rows(to_csv([listing]))[0]["title"] == cell


def test_the_page_needs_no_other_file_and_keeps_text_as_text(run, tmp_path):
    addon = toy(MARKUP, tags={"Agent Description": MARKUP, "Agent Author": MARKUP})
    addon.add_asset(MARKUP, b"")
    addon.save(tmp_path / "top.agents")
    add([tmp_path])
    page = Page(run("library", "export", "--format", "html", "--title", MARKUP).stdout)
    assert (page.tags.count("script"), page.tags.count("img")) == (1, 1)
    assert page.text.count(MARKUP) == 6
    assert all(link.startswith(("data:", "#")) for link in page.links)


def test_nothing_is_overwritten_unasked(run, shelf, tmp_path):
    target = tmp_path / "all.csv"
    target.write_text("mine", encoding="utf-8")
    assert "--force" in run("library", "export", "-o", target, status=2).stderr
    run("library", "export", "-o", target, "--force")
    assert len(rows(target.read_bytes())) == 6
    over_index = ("-o", index_path(None), "--format", "csv", "--force")
    assert "library itself" in run("library", "export", *over_index, status=2).stderr
    assert "--format" in run("library", "export", "-o", tmp_path / "all", status=2).stderr
