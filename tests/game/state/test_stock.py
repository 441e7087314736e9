import pytest

from cobsmith.caos.classifier import Classifier
from cobsmith.game.detect.find import open_installation
from cobsmith.game.state.stock import StockSigns


@pytest.fixture
def signs_of(player):
    def read(script):
        player.put("Bootstrap/010 Docking Station/practice.cos", script.encode())
        return StockSigns(open_installation(player.root))

    return read


@pytest.mark.parametrize("code", ["scrp 2 21 900 1", "new: simp 2 21 900"])
@pytest.mark.parametrize("setting", ["* {}\n", "inst * {}\n", 'outs "{}"\n', 'outs "\\" {}"\n'])
def test_code_in_a_comment_or_a_string_makes_nothing_stock(signs_of, code, setting):
    assert signs_of(setting.format(code)).classifiers == set()


def test_what_the_scripts_create_or_give_scripts_to_is_stock(signs_of):
    signs = signs_of('NEW: SIMP 2 21 900 "toy" 1 0 0\r\nscrp 1 1 9 1\r\nendm\r\n')
    assert signs.classifiers == {Classifier(2, 21, 900), Classifier(1, 1, 9)}


def test_a_file_is_stock_only_if_code_names_it(signs_of, player):
    signs = signs_of('sndc "Ping"\n* sndc "pong"\n')
    assert signs.is_stock(player.root / "Sounds/ping.wav")
    assert not signs.is_stock(player.root / "Sounds/pong.wav")


@pytest.mark.parametrize(
    ("text", "is_stock"),
    [
        ('TAG "Doors"\n"Open"\n', True),
        ('TAG "Lifts" "Up" ARRAY "Doors" 1 "Open"\n', True),
        ('# TAG "Doors"\nTAG "Lifts"\n"Doors"\n', False),
        ('TAG OVERRIDE "Doors"\n"Ajar"\n', False),
    ],
)
def test_a_catalogue_is_stock_if_it_defines_a_tag_that_code_reads(signs_of, player, text, is_stock):
    path = player.put("Catalogue/doors.catalogue", text.encode())
    assert signs_of('outs read "Doors" 0\n').is_stock(path) is is_stock
