import pytest

from cobsmith.addon.load.scan import Found, scan
from cobsmith.formats.sprites.codec import encode_sprite, read_sprite, write_sprite
from cobsmith.formats.sprites.header import is_sprite
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.images.folders import encode_pictures, picture_files, write_frames
from tests.support.corpus import CORPUS, corpus_files, needs_corpus


def check_round_trips(data, folder):
    record = read_sprite(data)
    assert write_sprite(record) == encode_sprite(record) == data
    write_frames(record, folder)
    assert encode_pictures(picture_files(folder), record.kind, record.pixel_format) == data


@pytest.mark.parametrize("path", corpus_files("sprites/*"))
def test_loose_sprites(path, tmp_path):
    assert is_sprite(path.read_bytes())
    check_round_trips(path.read_bytes(), tmp_path)


@needs_corpus
def test_packed_sprites(tmp_path):
    sprites = set()
    for found in scan([CORPUS / name for name in ("pray", "cob", "creatures", "downloads")]):
        for asset in found.addon.assets if isinstance(found, Found) and found.addon else ():
            expected = bool(SpriteKind.from_name(asset.name)) or asset.name.endswith(".photo")
            assert is_sprite(asset.read()) == expected, asset.name
            if expected:
                sprites.add(asset.read())
    assert len(sprites) > 60
    for number, data in enumerate(sprites):
        check_round_trips(data, tmp_path / str(number))
