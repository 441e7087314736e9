"""Every published agent goes through its source and comes back."""

import pytest

from cobsmith.addon.containers.pray import PrayAddOn
from cobsmith.addon.load.open import open_addon
from cobsmith.addon.load.scan import Found, scan
from cobsmith.formats.pray import Block, PrayFile, write_pray
from cobsmith.formats.tags import engine_order
from cobsmith.inputs import compile_source
from cobsmith.sources.writing import write_source
from tests.support.corpus import corpus_files
from tests.support.sources import meaning


def addons_in(path):
    return [each.addon for each in scan([path]) if isinstance(each, Found) and each.addon]


def is_as_the_official_compiler_writes(addon):
    lists = [tags for i in addon.items for tags in (i.tags.lists.integers, i.tags.lists.strings)]
    return all(tags == sorted(dict(tags).items(), key=engine_order) for tags in lists)


@pytest.mark.parametrize("path", corpus_files("pray/*", "downloads/*", "creatures/*", "messages/*"))
def test_pray_files_come_back_from_source(path, tmp_path):
    for number, addon in enumerate(addons_in(path)):
        assert isinstance(addon, PrayAddOn)
        (folder := tmp_path / str(number)).mkdir()
        write_source(addon, folder)
        rebuilt = compile_source(folder).addon
        assert meaning(rebuilt) == meaning(addon)
        if is_as_the_official_compiler_writes(addon):
            contents = [(block, block.read()) for block in addon.record.blocks]
            plain = [Block(b.id, b.name, content, len(content)) for b, content in contents]
            assert rebuilt.to_bytes() == write_pray(PrayFile(plain))


@pytest.mark.parametrize("path", corpus_files("cob/*"))
def test_cobs_come_back_from_source(path, tmp_path):
    addon = open_addon(path)
    warnings = write_source(addon, tmp_path)
    untidy = {warning.at.part for warning in warnings if "irregularly" in warning.message}
    assert meaning(compile_source(tmp_path).addon, untidy) == meaning(addon, untidy)
