import csv
import io
import json
from html.parser import HTMLParser

import pytest

from cobsmith.library.database import index_path
from cobsmith.library.export.csv import to_csv
from cobsmith.library.records import Listing, ListingKind
from cobsmith.operations.library.add import add
from tests.support.library import titles, toy, write, zipped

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
    total = "4 add-ons" if form == "html" else "6 add-ons"
    assert total in run("library", "export", "-o", tmp_path / f"all.{form}").stdout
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


def test_a_readme_stays_text_and_no_escape_byte_reaches_a_terminal(run, tmp_path):
    members = {"top.agents": toy("Top\x1b[2J").to_bytes(), "readme.txt": MARKUP + "\x1b[31m"}
    write(tmp_path, {"top.zip": zipped(members)})
    html = run("library", "export", "--format", "html").stdout_bytes.decode()
    assert "\x1b" not in html
    assert MARKUP + "\\x1b[31m" in Page(html).text


@pytest.mark.parametrize(
    ("base", "start"),
    [
        ("https://example.org/files", "https://example.org/files/"),
        ("https://example.org/get?file=", "https://example.org/get?file="),
        ("../", "../"),
    ],
)
def test_a_link_leads_to_the_file_on_disk(run, tmp_path, base, start):
    write(tmp_path / "my toys", {"é #1&.zip": zipped({"in/top.agents": toy("Top").to_bytes()})})
    link = start + "my%20toys/%C3%A9%20%231%26.zip"
    export = ("library", "export", "--link-base", base, "--format")
    assert json.loads(run(*export, "json").stdout)["addons"][0]["link"] == link
    assert rows(run(*export, "csv").stdout_bytes)[0]["link"] == link
    assert link in Page(run(*export, "html").stdout).links


def test_an_unzipped_cob_is_linked_with_its_remover_and_its_loose_files(run, tmp_path):
    toy("Kite", "c1").save(tmp_path / "toys" / "kite.cob")
    add([tmp_path / "toys"])
    links = Page(run("library", "export", "--format", "html", "--link-base", ".").stdout).links
    files = {link.removeprefix("./toys/") for link in links if link.startswith(".")}
    assert files == {"kite.cob", "kite.rcb", "aaaa.spr", "aaaa.wav"}


@pytest.mark.parametrize("base", ["C:\\files", "javascript:alert(1)//"])
def test_a_link_base_must_be_a_web_address(run, shelf, base):
    assert "not a web address" in run("library", "export", "--link-base", base, status=2).stderr


def test_nothing_is_overwritten_unasked(run, shelf, tmp_path):
    target = tmp_path / "all.csv"
    target.write_text("mine", encoding="utf-8")
    assert "--force" in run("library", "export", "-o", target, status=2).stderr
    run("library", "export", "-o", target, "--force")
    assert len(rows(target.read_bytes())) == 6
    over_index = ("-o", index_path(None), "--format", "csv", "--force")
    assert "library itself" in run("library", "export", *over_index, status=2).stderr
    assert "--format" in run("library", "export", "-o", tmp_path / "all", status=2).stderr
