import codecs
from pathlib import Path

import pytest

from cobsmith.edits.changes import FileChange, SourceEdits, write_changes
from cobsmith.sourcetext import TextEdit


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "cp1252"),
        (b"", "utf-16-le"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF8, "cp1252"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
    ],
)
def test_a_file_stays_as_it_was_saved(tmp_path, mark, encoding):
    path = tmp_path / "top.cos"
    path.write_bytes(mark + "* café\r\nwait 1\n".encode(encoding))
    edits = SourceEdits([path])
    edits.keep(edits.read(path), TextEdit(13, 14, "20"))
    [change] = edits.changes()
    assert change.content == mark + "* café\r\nwait 20\n".encode(encoding)
    assert change.texts[0].unified() == ["@@ -1,2 +1,2 @@", " * café", "-wait 1", "+wait 20"]


def test_no_backup_replaces_an_earlier_one(tmp_path):
    path = tmp_path / "top.cos"
    path.write_bytes(b"one")
    backups = [write_changes([FileChange(path, new, [])])[0] for new in (b"two", b"three")]
    assert [(b.name, b.read_bytes()) for b in backups] == [
        ("top.cos.bak", b"one"),
        ("top.cos.2.bak", b"two"),
    ]
    assert path.read_bytes() == b"three"


@pytest.mark.parametrize("in_use", ["a.cos", "b.cos"])
def test_a_file_in_use_leaves_all_as_they_were(tmp_path, monkeypatch, in_use):
    paths = [tmp_path / "a.cos", tmp_path / "b.cos"]
    for path in paths:
        path.write_bytes(b"old")
    replace = Path.replace

    def refuse(source, target):
        if source.name == in_use:
            raise PermissionError(13, "in use")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(PermissionError):
        write_changes([FileChange(path, b"new", []) for path in paths])
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == dict.fromkeys(paths, b"old")
