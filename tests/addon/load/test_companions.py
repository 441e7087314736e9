import pytest

from cobsmith.addon.load.companions import find_loose_file, is_rcb_of
from cobsmith.addon.load.open import open_addon
from cobsmith.addon.load.scan import scan
from tests.support.containers import COB1_FILE, rcb
from tests.support.sources import put
from tests.support.zips import zipped


def by_path(folder, files):
    return open_addon(put(folder, files))


def in_a_folder(folder, files):
    put(folder, files)
    return only_cob(folder)


def in_a_zip(folder, files):
    return only_cob(put(folder, {"all.zip": zipped(files)}))


def only_cob(path):
    (cob,) = (found.addon for found in scan([path]) if not found.addon.is_remover)
    return cob


@pytest.mark.parametrize("opened", [by_path, in_a_folder, in_a_zip])
@pytest.mark.parametrize(
    ("cob", "remover", "paired"),
    [
        ("plum.cob", "plum.rcb", True),
        ("Plum.v2.COB", "PLUM.V2.RCB", True),
        ("caf\u00e9.cob", "CAFE\u0301.rcb", True),
        ("plum.cob", "plums.rcb", False),
        ("plum.cob", "old/plum.rcb", False),
    ],
)
def test_every_route_pairs_a_cob_with_the_same_rcb(tmp_path, opened, cob, remover, paired):
    addon = opened(tmp_path, {cob: COB1_FILE, remover: rcb()})
    assert (addon.rcb is not None) == is_rcb_of(remover, cob) == paired


def test_a_loose_file_is_found_in_any_case_but_only_in_its_folder(tmp_path):
    sprite = put(tmp_path, {"top/PLUM.SPR": "sprite", "secret.wav": "", "top/dir.spr/a": ""})
    assert find_loose_file(sprite.parent, "plum.spr").samefile(sprite)
    assert find_loose_file(sprite.parent, "../secret.wav") is None
    assert find_loose_file(sprite.parent, "dir.spr") is None
