import shutil
from pathlib import Path

import pytest

from cobsmith.errors import FormatError
from cobsmith.files.atomic import write_files
from cobsmith.files.receipt import RECEIPT, receipt_for, was_built

SAMPLE = Path(__file__).with_name("samples") / "receipt-1"


def test_the_first_format_is_read_and_added_to(tmp_path):
    folder = shutil.copytree(SAMPLE, tmp_path / "out")
    assert was_built(folder / "Kite.wav")
    files = {folder / "top.spr": b"drawn"}
    write_files(files | receipt_for(folder, files))
    assert (was_built(folder / "Kite.wav"), was_built(folder / "top.spr")) == (True, True)


def test_a_newer_format_is_refused_by_name(tmp_path):
    (tmp_path / RECEIPT).write_text("# format 2\n")
    with pytest.raises(FormatError, match="format 2, from a newer cobsmith"):
        receipt_for(tmp_path, {tmp_path / "top.spr": b""})
