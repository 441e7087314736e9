import pytest

from cobsmith.addon.load.open import open_addon
from cobsmith.formats.sprites.codec import read_sprite
from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.images.pictures import read_picture
from cobsmith.images.png import frame_to_png
from cobsmith.images.sheets import make_sheet
from tests.support.corpus import corpus_files
from tests.support.sources import BLUE, SAVED_AS, compiled, mistakes, place, png, put

NAME = '*# DS-Name "Kite"\n'
DIRECTIVES = """**CAOS2Pray
*##Kite##*
*# ==== by me ====
*# Pray-File "flier.agents"
*# DS-Name "Kite"
*# C3-Name
*# DSGB-Name "Kite = fun"
*# Depend stock.wav
*# attach art/kite.c16 "kite help.catalogue"
*# Inline notes.txt "about"
*# desc = "Café\\n\\"up\\""
*# anim file = "kite.c16"
*# anim = "0" * or "1"
*# first image = 1
*# bioenergy = -5 * cheap
"""
CODE = "inst\nrscr\n* all of them\nenum 2 21 40000 * kites\n\tkill targ\nnext\nendm\n"
FILES = {"art/kite.c16": "sprite", "kite help.catalogue": "help", "notes.txt": "notes"}


def tags_of(folder, text, files=None):
    return dict(compiled(folder, text, files).addon.items[0].tags)


@pytest.mark.parametrize("encoding", SAVED_AS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_whole_agent_however_it_was_saved(tmp_path, encoding, line_end):
    saved = (DIRECTIVES + CODE).replace("\n", line_end).encode(encoding)
    result = compiled(tmp_path, saved, FILES)
    assert (result.file_name, result.warnings) == ("flier.agents", [])
    assert [(part.block_id, part.name) for part in result.addon.parts] == [
        ("DSAG", "Kite"),
        ("AGNT", "Kite C3"),
        ("DSGB", "Kite = fun"),
        ("FILE", "kite.c16"),
        ("FILE", "kite help.catalogue"),
        ("FILE", "about"),
    ]
    expected = {
        "Agent Type": 0,
        "Agent Description": 'Café\n"up"',
        "Agent Animation File": "kite.c16",
        "Agent Animation Gallery": "kite",
        "Agent Animation String": "0",
        "Agent Sprite First Image": 1,
        "Agent Bioenergy Value": -5,
        "Dependency Count": 3,
        "Dependency 1": "kite.c16",
        "Dependency Category 1": 2,
        "Dependency 2": "kite help.catalogue",
        "Dependency Category 2": 7,
        "Dependency 3": "stock.wav",
        "Dependency Category 3": 1,
        "Script Count": 1,
        "Script 1": DIRECTIVES + "inst\n",
        "Remove script": "enum 2 21 40000\n\tkill targ\nnext",
    }
    assert [dict(agent.tags) for agent in result.addon.agents] == [expected] * 3


@pytest.mark.parametrize("spelling", ["PrayFile ", "Pray File ", "pray-file ", "Pray-File = "])
def test_spellings_of_the_output(tmp_path, spelling):
    assert compiled(tmp_path, f'*# {spelling}"a b"\n*# DSName Kite').file_name == "a b.agents"


@pytest.mark.parametrize(
    "spelling", ["Rscr", "Remover", "Remove Script", "Remover Script", "removal script"]
)
@pytest.mark.parametrize("remover", ["scrx 1 2 3 4", "rscr\nscrx 1 2 3 4\nendm"])
def test_a_remover_file_replaces_the_section(tmp_path, spelling, remover):
    tags = tags_of(tmp_path, f"{NAME}*# {spelling} r.cos\nrscr\nstop", {"r.cos": remover})
    assert tags["Remove script"] == "scrx 1 2 3 4"


@pytest.mark.parametrize("alias", ["anim start", "Anim Img", "ANIM IMAGE", "firstimage"])
def test_aliases_of_the_first_image(tmp_path, alias):
    assert tags_of(tmp_path, f"{NAME}*# {alias} = 3")["Agent Sprite First Image"] == 3


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("'A kite'", "A kite"),
        ("'5'", "5"),
        ("'A \"kite\" = fun' * or 'not'", 'A "kite" = fun'),
        ("'Bob\\'s\\nkite'", "Bob's\nkite"),
        ("'Bob's kite'", "Bob's kite"),
        ("kite.c16", "kite.c16"),
        ("A kite of the '90s * a comment", "A kite of the '90s"),
        ("http://example.org/?a=b", "http://example.org/?a=b"),
        ("0 1 255", "0 1 255"),
        ("5 * a comment", 5),
    ],
)
def test_a_value_may_be_in_single_quotes_or_bare(tmp_path, typed, value):
    assert tags_of(tmp_path, f"{NAME}*# desc = {typed}")["Agent Description"] == value


def test_names_and_files_may_be_in_single_quotes(tmp_path):
    text = "*# DS-Name 'A kite'\n*# Attach 'a b.wav'\n*# 'Web Label' = 'Home'"
    addon = compiled(tmp_path, text, {"a b.wav": "RIFF"}).addon
    assert [part.name for part in addon.parts] == ["A kite", "a b.wav"]
    assert addon.items[0].tags["Web Label"] == "Home"


@pytest.mark.parametrize("names", ["on-disk.c16 packed.c16", '"packed.c16" "on-disk.c16"'])
@pytest.mark.parametrize("on_disk", ["on-disk.c16", "on-disk.png"])
def test_inline_takes_its_file_and_name_in_either_order(tmp_path, names, on_disk):
    result = compiled(tmp_path, f"{NAME}*# Inline {names}", {on_disk: png()})
    assert [asset.name for asset in result.addon.assets] == ["packed.c16"]
    assert (result.inputs[-1], result.warnings) == (tmp_path / on_disk, [])


def test_inline_packs_the_first_of_two_files_that_exist_and_says_so(tmp_path):
    files = {"a.wav": "first", "b.wav": "second"}
    result = compiled(tmp_path, f"{NAME}*# Inline a.wav b.wav\n*# Inline a.wav A.WAV", files)
    assert result.addon.asset("b.wav").read() == b"first"
    assert [w.message for w in result.warnings] == [
        "both a.wav and b.wav exist, and a.wav is packed"
    ]


def test_extensions_give_categories_in_any_case(tmp_path):
    tags = tags_of(tmp_path, f"{NAME}*# Depend a.MNG b.S16 c.gen d.gno e.att over_a.c16 f.blk")
    assert [tags[f"Dependency Category {n}"] for n in range(1, 8)] == [1, 2, 3, 3, 4, 5, 6]


def test_hand_written_tags_are_tags_and_win(tmp_path):
    text = (
        f'{NAME}*# Dependency Count = 1\n*# Agent Animation Gallery = "g"\n*# anim file = "k.c16"'
    )
    tags = compiled(tmp_path, text).addon.items[0].tags
    assert [tag for tag in tags.entries() if tag[0].endswith(("Gallery", "y Count"))] == [
        ("Dependency Count", 1),
        ("Agent Animation Gallery", "g"),
    ]
    assert "Dependency 1" not in tags


def test_near_spellings_get_warnings_that_give_the_right_ones(tmp_path, run):
    text = f'{NAME}*# Pray_File = "x"\n*# Agent animation String = "0"\n'
    warnings = run("build", put(tmp_path, {"k.cos": text})).stderr
    assert 'write *# Pray-File "x"' in warnings
    assert 'k.cos:3:4: warning: the tag "Agent animation String"' in warnings
    assert '"Agent Animation String"' in warnings


def test_markers_count_only_as_words_of_code(tmp_path):
    before = f'{NAME}* rscr\nouts "rscr"\ngsub rscr_1\n'
    tags = tags_of(tmp_path, before + 'RSCR\nouts "endm * é" * endm\nstop\nENDM')
    assert (tags["Script 1"], tags["Remove script"]) == (before, 'outs "endm * é"\nstop')


def test_linked_files_are_merged_and_keep_their_places(tmp_path):
    files = {"a.cos": '*# DS-Name "no"\noutv 2\nrscr\noutv -2', "b.cos": "outv 3\nrscr outv -3"}
    text = f"{NAME}*# Link a.cos b.cos\noutv 1\nrscr\noutv -1"
    (agent,) = compiled(tmp_path, text, files).addon.agents
    (script,), remover = agent.scripts, agent.remover
    assert script.text.endswith('outv 1\n*# DS-Name "no"\noutv 2\noutv 3\n')
    assert remover.text == "outv -1\noutv -3\noutv -2"
    assert str(script.locate(script.text.index("2"))) == f"{tmp_path / 'a.cos'}:2:6"
    assert str(remover.locate(remover.text.index("-3"))) == f"{tmp_path / 'b.cos'}:2:11"


def test_join_adds_the_blocks_of_other_files_once(tmp_path):
    other = '**CAOS2Pray Join\n*# DS-Name "Tail"\n*# Attach ../a.wav\n*# Join ../kite.src'
    text = f"{NAME}*# Join tail/t.cos\n*# Attach a.wav"
    result = compiled(tmp_path, text, {"tail/t.cos": other, "a.wav": "RIFF"})
    assert [part.name for part in result.addon.parts] == ["Kite", "Tail", "a.wav"]
    assert "already part" in result.warnings[0].message


def test_comments_never_break_the_script(tmp_path):
    long = "word " * 400
    tags = tags_of(tmp_path, f'{NAME}* ☃\n*# desc = "{long}"\ninst')
    assert tags["Agent Description"] == long
    assert max(map(len, tags["Script 1"].split("\n"))) < 1024
    assert "* ?\n" in tags["Script 1"]


@pytest.mark.parametrize(
    ("line", "column", "words"),
    [
        ("*# Atach a.wav", 4, 'did you mean "Attach"?'),
        ("*# Attach", 4, "names no file"),
        ("*# Attach lost.wav", 11, 'no file "lost.wav"'),
        ("*# Link lost.cos", 9, 'no file "lost.cos"'),
        ("*# Depend a.mp3", 11, "no folder"),
        ("*# Attach a.wav sub/a.wav", 17, "already packed"),
        ("*# Inline a.wav b c", 19, "one file"),
        ('*# DS-Name "Again"', 4, "already given on line 1"),
        ("*# C3-Name “Kite 3”", 12, "curly quote"),
        ("*# desc = “A kite”", 11, "curly quote"),
        ('*# desc = "A kite', 11, "no closing quote"),
        ("*# desc = 'A kite", 11, "no closing quote"),
        ("*# desc = ‘A kite’", 11, "curly quote"),
        ("*# desc =", 10, "whole number, or text"),
        ('*# C3-Name "a" "b"', 16, "more after the value"),
        ("*# bioenergy = 1.5", 16, "whole number"),
        ("*# bioenergy = 9999999999", 16, "out of range"),
        ('*# desc = "☃"', 12, "U+2603"),
        ('outs "☃"', 7, "U+2603"),
    ],
)
def test_each_mistake_is_reported_once_at_its_place(tmp_path, line, column, words):
    (problem,) = mistakes(tmp_path, NAME + line, {"a.wav": "1", "sub/a.wav": "2"})
    assert place(problem) == (2, column)
    assert words in str(problem)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (NAME + "*# just a remark", "ignored"),
        (NAME + 'rscr\n*# desc = "late"', 'after "rscr"'),
        (NAME + "rscr\nendm\nscrp 1 2 3 4\nendm", "left out"),
        (NAME + "*# anim = 1\n*# anim = 2", "given again"),
        ("**CAOS2Pray\ninst", "no agent is named"),
    ],
)
def test_what_would_be_lost_in_silence_gets_a_warning(tmp_path, text, words):
    assert [words in warning.message for warning in compiled(tmp_path, text).warnings] == [True]


def sheet():
    frames = [read_picture(png(colour), PixelFormat.RGBA) for colour in ((255, 0, 0), BLUE)]
    return frame_to_png(make_sheet(frames))


@pytest.mark.parametrize(
    ("files", "colours"),
    [
        ({"Kite.png": png()}, [0xF800]),
        ({"kite.c16.png": png(BLUE), "kite.png": png()}, [0x001F]),
        ({"kite.png": sheet()}, [0xF800, 0x001F]),
        ({"kite/10.png": png(BLUE), "kite/2.png": png()}, [0xF800, 0x001F]),
        ({"kite.c16/000.png": png(BLUE), "kite.png": png()}, [0x001F]),
    ],
)
def test_pictures_stand_in_for_an_absent_sprite(tmp_path, files, colours):
    result = compiled(tmp_path, f"{NAME}*# Attach kite.c16", files)
    sprite = read_sprite(result.addon.asset("kite.c16").read(), "kite.c16")
    assert [frame.pixels[0, 0] for frame in sprite.frames] == colours
    assert tmp_path / next(iter(files)) in result.inputs


def test_a_sprite_that_is_there_wins_over_pictures(tmp_path):
    result = compiled(tmp_path, f"{NAME}*# Attach k.c16", {"k.c16": "ready", "k.png": png()})
    assert result.addon.asset("k.c16").read() == b"ready"


def test_a_broken_picture_is_reported_with_the_other_mistakes(tmp_path):
    found = mistakes(tmp_path, f"{NAME}*# Attach k.c16 lost.wav", {"k.png": "no picture"})
    assert [problem.at.file for problem in found] == [
        str(tmp_path / n) for n in ("kite.src", "k.png")
    ]


@pytest.mark.parametrize("path", corpus_files("pray/CoC Agents-Improved*", "pray/aw_updater.agent"))
def test_a_source_that_monk_left_in_its_agent_gives_monks_tags(path, tmp_path):
    published = open_addon(path)
    (agent,), files = published.agents, {asset.name: asset.read() for asset in published.assets}
    (rebuilt,) = compiled(tmp_path, agent.scripts[0].text, files).addon.agents
    assert (rebuilt.name, rebuilt.plain_tags) == (agent.name, agent.plain_tags)
    assert [d[:2] for d in rebuilt.dependencies] == [d[:2] for d in agent.dependencies]
    assert rebuilt.tags.get("Remove script") == agent.tags.get("Remove script")
    assert rebuilt.events == agent.events


@pytest.mark.parametrize(("line", "column"), [("Attach *.wav", 11), ("Depend a.c16 *.*", 17)])
def test_a_wildcard_is_not_taken_for_a_comment(tmp_path, line, column):
    (mistake,) = mistakes(tmp_path, f"{NAME}*# {line}")
    assert (mistake.message, place(mistake)) == ("wildcards are not expanded", (2, column))


def test_a_block_type_in_the_wrong_case_is_kept_with_a_warning(tmp_path):
    result = compiled(tmp_path, '*# dsgb-name "Kite"')
    assert [block.id for block in result.addon.record.blocks] == ["dsgb"]
    assert [warning.remedy for warning in result.warnings] == ["write DSGB"]


def test_a_comment_about_caos2cob_is_no_header(tmp_path):
    text = f"**CAOS2Pray\n{NAME}* CAOS2Cob has no such tag\ninst"
    assert compiled(tmp_path, text).file_name == "kite.agents"
