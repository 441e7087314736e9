import pytest

from cobsmith.operations.library.add import add
from cobsmith.operations.library.query import readmes
from tests.support.library import only, toy, write, zipped

BALL, KITE = toy("Ball").to_bytes(), toy("Kite", number=1).to_bytes()
CROWD = {f"{n}.agents": toy(f"Top {n}", number=n).to_bytes() for n in range(2, 11)}


def texts(title="ball", **options):
    return [readme.text for readme in readmes(only(f"{title}.agents").id, **options)]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_a_readme_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = "\r\nCafé ball  \r\n\r\n  Enjoy.\r\n".encode(encoding)
    write(tmp_path, {"toy.zip": zipped({"ball.agents": BALL, "Read Me.TXT": text})})
    assert readmes(only("ball").id) == [("Read Me.TXT", "Café ball\n\n  Enjoy.")]


def test_each_addon_of_a_zip_has_its_own_readme_first_and_never_anothers(tmp_path):
    inner = zipped({"kite.agents": KITE, "notes.txt": "kite"})
    members = {"b/ball.agents": BALL, "b/readme.txt": "ball", "all.txt": "all", "docs/x.txt": "doc"}
    write(tmp_path, {"toys.zip": zipped(members | {"k.zip": inner})})
    assert (texts(), texts("kite")) == (["ball", "all", "doc"], ["kite", "all", "doc"])


def test_on_disk_only_a_readme_or_a_text_named_for_the_addon_counts(tmp_path):
    files = {"My Agents/ball.agents": BALL, "readme.txt": b"hello", "passwords.txt": b"secret"}
    write(tmp_path / "shelf", files | {"Ball v2.txt": b"ball", "kite.txt": b"kite"})
    assert texts() == ["ball", "hello"]
    assert texts(within=[tmp_path / "shelf" / "My Agents"]) == []
    (tmp_path / "shelf" / "readme.txt").unlink()
    add([tmp_path / "shelf"])
    assert texts() == ["ball"]


def test_a_stray_readme_among_many_addons_belongs_to_none(tmp_path):
    files = {"ball.agents": BALL, "kite.agents": KITE, "ball readme.txt": b"ball"}
    write(tmp_path, CROWD | files | {"readme.txt": b"whose?"})
    assert (texts(), texts("kite")) == (["ball"], [])


def test_a_source_is_no_readme_and_a_long_text_says_that_it_is_cut(tmp_path):
    source = '"en-GB"\ngroup DSAG "Ball"\n"Agent Type" 0\n'
    members = {"ball.agents": BALL, "ball.txt": source, "empty.txt": " ", "a.txt": "word " * 9000}
    write(tmp_path, {"toy.zip": zipped(members)})
    (text,) = texts()
    assert text.endswith("[The rest is in the file.]")
