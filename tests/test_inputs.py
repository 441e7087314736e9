import pytest

from cobsmith.errors import CobsmithError
from cobsmith.inputs import InputKind, compile_source, resolve
from tests.support.containers import PRAY_FILE
from tests.support.sources import put
from tests.support.zips import zipped

LAMP, SHADE = '*# DS-Name "Lamp"\n', '*# DS-Name "Shade"\n'
WRITES_PRAY_SOURCE = """scrp 1 1 45002 1000
\tfile oope 0 "card.txt" 0
\toutx "en-GB"
\touts "\\n"
\touts "group CARD "
\toutx "first card"
\tfile oclo
endm
"""


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("Cobsmith.toml", "", InputKind.PROJECT),
        ("a.cos", LAMP, InputKind.SOURCE_FILE),
        ("a.agents", '"en-GB"\ngroup DSAG "a"', InputKind.SOURCE_FILE),
        ("a.txt", '// By me\ngroup DSAG "a"', InputKind.SOURCE_FILE),
        ("a.COS", "inst", InputKind.SCRIPT),
        ("a.cos", "*##Title##*\n*# by me\ninst", InputKind.SCRIPT),
        ("a.cos", WRITES_PRAY_SOURCE, InputKind.SCRIPT),
        ("a.cos", 'inst\n* 1 group DSAG "a"', InputKind.SCRIPT),
        ("a.cos", 'dde: puts [1 group DSAG "a"]', InputKind.SCRIPT),
        ("a.txt", '"Fly," it said.\nThe group went "home".', InputKind.TEXT),
        ("a.catalogue", 'TAG "a"\n"group CARD "', InputKind.CATALOGUE),
        ("a.agents", zipped({"a.agents": PRAY_FILE}), InputKind.ZIP),
        ("a.zip", PRAY_FILE, InputKind.COMPILED),
    ],
)
def test_a_file_is_known_by_its_content_before_its_name(tmp_path, name, content, kind):
    assert resolve(put(tmp_path, {name: content})) is kind


def test_a_folder_is_a_project_if_it_has_a_manifest(tmp_path):
    assert resolve(tmp_path) is InputKind.FOLDER
    put(tmp_path, {"cobsmith.toml": ""})
    assert resolve(tmp_path) is InputKind.PROJECT


def test_a_script_that_writes_pray_source_is_checked_as_caos(tmp_path, run):
    result = run("check", put(tmp_path, {"cards.cos": WRITES_PRAY_SOURCE}))
    assert "source-mistake" not in result.output


@pytest.mark.parametrize(
    ("directive", "header", "agents"),
    [
        ('*# Join "a shade.cos"', "**CAOS2Pray Join\n", ["Lamp", "Shade"]),
        ("*# Join './A Shade.cos' * and more", "", ["Lamp", "Shade"]),
        ('*# Link "a shade.cos"', "**Is Linked\r\n", ["Lamp"]),
        ('*# Remove Script "a shade.cos"', "", ["Lamp"]),
        ("", "**Is Linked\n", ["Lamp"]),
        ("", "*@Join\n", ["Lamp"]),
    ],
)
def test_a_folder_stands_for_its_main_source(tmp_path, directive, header, agents):
    put(tmp_path, {"lamp.cos": LAMP + directive, "a shade.cos": header + SHADE})
    assert [agent.name for agent in compile_source(tmp_path).addon.agents] == agents


@pytest.mark.parametrize(
    ("lamp", "shade"),
    [("", ""), ("*# Link lamp.cos", ""), ("*# Join shade.cos", "*# Join lamp.cos")],
)
def test_sources_that_stand_equal_are_listed_to_choose_from(tmp_path, lamp, shade):
    put(tmp_path, {"lamp.cos": LAMP + lamp, "shade.cos": SHADE + shade})
    with pytest.raises(CobsmithError, match=r"lamp\.cos, shade\.cos"):
        compile_source(tmp_path)
