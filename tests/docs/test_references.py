"""What the manual points at exists: pages, headings and limits."""

import re
from dataclasses import asdict

import pytest

from cobsmith.limits import DEFAULT_LIMITS
from tests.support.manual import BLOCK, DOCS, PAGES, ROOT

UNITS = {"": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30}


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)$", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each relative link, as the file and the anchor."""
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path if path else page), anchor


def broken_links(page):
    return [
        (file.name, anchor)
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_resolves(page):
    assert broken_links(page) == []


def test_a_broken_link_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `b`: c\n[1](#a-b-c) [2](page.md#d) [3](e.md) [4](https://example.org)\n")
    assert broken_links(page) == [("page.md", "d"), ("e.md", "")]


def test_the_readme_links_to_every_page():
    assert set(DOCS.glob("*.md")) <= {file for file, _ in links(ROOT / "README.md")}


def test_the_table_of_limits_is_current():
    page = prose(DOCS / "limits-and-safety.md")
    rows = re.findall(r"(?m)^\| `([a-z-]+)` \| ([\d,]+)([KMG]?) \|", page)
    table = {
        name.replace("-", "_"): int(n.replace(",", "")) * UNITS[unit] for name, n, unit in rows
    }
    assert table | {"zip_encoding": None} == asdict(DEFAULT_LIMITS)
