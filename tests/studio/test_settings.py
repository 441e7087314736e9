"""What the studio keeps between launches."""

import shutil
from pathlib import Path

import pytest

from cobsmith.errors import CobsmithError
from cobsmith.studio.settings import open_home

SAMPLES = Path(__file__).with_name("samples")


def test_the_first_format_opens_whole_and_is_kept(private_home, tmp_path):
    shutil.copytree(SAMPLES / "settings-1", private_home / "studio")
    added = open_home([]).open_folder(tmp_path)
    home = open_home([])
    assert home.remembered == [Path("/archive/Agents"), added]
    assert home.browsed == [("/games/Docking Station", "ds")]


def test_a_later_format_is_not_overwritten(private_home):
    (private_home / "studio").mkdir()
    (private_home / "studio" / "settings.json").write_text('{"format": 2}')
    with pytest.raises(CobsmithError, match="a newer cobsmith"):
        open_home([])


def test_damaged_settings_are_reported(launch, private_home):
    (private_home / "studio").mkdir()
    (private_home / "studio" / "settings.json").write_text("[")
    assert "settings are damaged" in launch().read("/")
