import pytest

from cobsmith.addon.load.open import open_addon
from cobsmith.formats.cob2 import AgentChunk, AuthorChunk, FileChunk
from cobsmith.formats.sprites.codec import read_sprite
from tests.support.sources import BLUE, SAVED_AS, compiled, meaning, mistakes, place, png

C1, C2 = '*# C1-Name "Kite"\n', '*# C2-Name "Kite"\n'
CODE = """
iscr
    INST
    new: simp kite 1 0  3500 0 * the sprite
    setv clas 34457600
endm

scrp 2 13 200 1
    snde flap
    snde drop
endm

rscr
    enum 2 13 200
        kill targ
    next
endm
rscr
    scrx 2 13 200 1
"""
INSTALL = "inst,new: simp kite 1 0 3500 0,setv clas 34457600,endm"
EVENT = "scrp 2 13 200 1,snde flap,snde drop,endm"
REMOVE = "enum 2 13 200,kill targ,next,scrx 2 13 200 1,endm"


def agent_of(folder, text, files=None):
    return compiled(folder, text, files).addon.agents[0]


@pytest.mark.parametrize("encoding", SAVED_AS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_c1_cob_with_its_rcb_and_loose_files(tmp_path, encoding, line_end):
    text = "**CAOS2Cob C1\n*# C1-Name 'Café kite'\n*# Cob File = flier\n" + CODE
    files = {"kite.spr": "sprite", "Sounds/FLAP.wav": "sound", "other.wav": "unused"}
    result = compiled(tmp_path, text.replace("\n", line_end).encode(encoding), files)
    (agent,) = open_addon(result.addon.to_bytes()).agents
    assert (agent.name, result.file_name, result.warnings) == ("Café kite", "flier.cob", [])
    assert [script.text for script in agent.scripts] == [EVENT, INSTALL]
    assert (agent.tags["Quantity"], agent.tags["Expiry Date"]) == (65535, "9999-12-31")

    companions = result.addon.companions("flier.cob")
    (remover,) = open_addon(companions.pop("flier.rcb")).agents
    assert (remover.name, remover.tags["Quantity"]) == ("Café kite Remover", 255)
    assert [script.text for script in remover.scripts] == [REMOVE]
    assert companions == {"kite.spr": b"sprite", "FLAP.wav": b"sound"}


def test_a_c2_cob(tmp_path):
    text = f"""{C2}*# Desc = "Say \\"up\\"\\n"
        *# Creator = A. Flier
        *# Depend drop.wav
        *# Attach kite.s16 KITE.S16
        *# Include flap.wav
        *# Iscr = "first.cos"
        *# Remove Script last.cos
        *# Link more.cos
        {CODE}"""
    files = {"kite.s16": "sprite", "flap.wav": "sound", "first.cos": "wait 1", "last.cos": "wait 2"}
    files["more.cos"] = "iscr\nwait 3\nendm\nscrp 2 13 200 2\nendm"
    result = compiled(tmp_path, text, files)
    addon = open_addon(result.addon.to_bytes())
    chunk, author, *_ = chunks = addon.record.chunks
    assert list(map(type, chunks)) == [AgentChunk, AuthorChunk, FileChunk, FileChunk]
    assert chunk.install_script == f"wait 1,{INSTALL.removesuffix('endm')}wait 3,endm"
    assert chunk.remove_script == f"wait 2,{REMOVE}"
    assert chunk.event_scripts == [EVENT, "scrp 2 13 200 2,endm"]
    assert chunk.dependencies == [(1, "drop.wav"), (0, "kite.s16")]
    assert (chunk.description, chunk.expiry, chunk.quantity) == ('Say "up"\n', (0, 0, 0), 65535)
    assert author == AuthorChunk(name="A. Flier")
    assert (result.file_name, result.warnings) == ("kite.cob", [])


@pytest.mark.parametrize(
    ("head", "spellings", "typed", "field", "value"),
    [
        (C1, "Quantity Available,quantity,Qty,qty-available", "5", "Quantity", 5),
        (C2, "Quantity", "-1", "Quantity", 65535),
        (
            C1,
            "Expiry Date,Expiry,Expires,ExpiresDate,Expires On",
            "2031-2-3",
            "Expiry Date",
            "2031-02-03",
        ),
        (C1, "Quantity Used,Qty Used,Used", "2", "Installs Used", 2),
        (C1, "Sprinkle", "true", "Sprinkle", 1),
        (C1, 'Agent Description,Description,Desc,"Agent Desc"', "'a b'", "Description", "a b"),
        (C2, "Reuse Interval,Interval", '"60"', "Reuse Interval", 60),
        (C2, "Last Usage Date,Last Usage", "2001-1-1", "Last Used", 0),
        (
            C2,
            "Creation Date,Created,Created Date,Creation Time",
            "1999-1-2",
            "Creation Date",
            "1999-01-02",
        ),
        (C2, "Author Name,Author,Creator,Creator Name", "me", "Author", "me"),
        (C2, "Author Email,Email,Creator Email", "a@b", "Author Email", "a@b"),
        (
            C2,
            "Author URL,URL,Website,Site,Author Site,Author Website",
            '"a?b=c"',
            "Author URL",
            "a?b=c",
        ),
        (C2, "Version,V,Ver", "3", "Version", 3),
        (C2, "Revision,Rev", "4", "Revision", 4),
        (C2, "Comments,Comment,Author Comments,Author Comment", "hi", "Comments", "hi"),
    ],
)
def test_every_spelling_of_every_field(tmp_path, head, spellings, typed, field, value):
    for spelling in spellings.split(","):
        result = compiled(tmp_path, f"{head}*# {spelling} = {typed}")
        assert (result.addon.agents[0].tags[field], result.warnings) == (value, [])


@pytest.mark.parametrize(
    ("text", "game", "file_name"),
    [
        ("*# C2Name Kite\n*# Cob-File a.cob", "c2", "a.cob"),
        ('*# C1 Name = "Kite"\n*# Cob Name = "a"', "c1", "a.cob"),
        ('**caos2cob c2\n*# COB Name = "Kite"\n*# COB = a', "c2", "a.cob"),
        ('**CAOS2Cob C1\n*# AgentName = "Kite"\n*# Cob File Name = "a"', "c1", "a.cob"),
        ('**CAOS2Cob\n*# Agent-Name = "Kite"\niscr\nsetv cls2 2 13 200', "c2", "kite.cob"),
    ],
)
def test_ways_to_name_the_agent_the_game_and_the_file(tmp_path, text, game, file_name):
    result = compiled(tmp_path, text)
    (agent,) = result.addon.agents
    assert (agent.name, agent.game, result.file_name) == ("Kite", game, file_name)


@pytest.mark.parametrize(
    ("setting", "names"),
    [("false", []), ("KITE.rcb", ["kite.rcb"]), ("gone", ["gone.rcb"])],
)
def test_the_removers_name(tmp_path, setting, names):
    addon = compiled(tmp_path, f"{C1}*# Remover = {setting}\nrscr\nstop").addon
    assert list(addon.companions("kite.cob")) == names


@pytest.mark.parametrize(
    ("typed", "colour"),
    [("k.s16", 0xF800), ("k[1].s16", 0x001F), ("k.s16[1]", 0x001F), ("k/1.png", 0x001F)],
)
def test_thumbnails(tmp_path, typed, colour):
    files = {"k/0.png": png(), "k/1.png": png(BLUE)}
    thumbnail = agent_of(tmp_path, f'{C2}*# Picture = "{typed}"', files).preview.thumbnail
    assert thumbnail == (4, 3, colour.to_bytes(2, "little") * 12)


def test_pictures_stand_in_for_a_sprite_that_c1_code_names(tmp_path):
    addon = compiled(tmp_path, C1 + CODE, {"kite/0.png": png(), "kite/1.png": png()}).addon
    assert len(read_sprite(addon.asset("kite.spr").read(), "kite.spr").frames) == 2


def test_the_dialect_of_pycreaturestools(tmp_path):
    text = """** CAOS2Cob
*# C1-Name "The "big" kite"
*# Quantity Available = 255
*# Sprinkle = true
*# Expiry Date = 2031-1-2
*# Thumbnail = "Kite.spr"
*# Description = ""

iscr
  dde: puts [one
  two]
endm
endm

iscr
  stop
endm
endm
"""
    result = compiled(tmp_path, text, {"Kite.png": png()})
    (agent,) = result.addon.agents
    assert (agent.name, agent.tags["Sprinkle"], result.warnings) == ('The "big" kite', 1, [])
    assert [script.text for script in agent.scripts] == ["dde: puts [one,two],endm", "stop,endm"]
    assert agent.scripts[1].locate(0).line == 16
    assert agent.preview.thumbnail[:2] == (4, 3)


@pytest.mark.parametrize(
    "stored",
    [
        "scrp 2 13 200 1,doif obv0 eq 1,endm,endi,wait 1,endm",
        "scrp 2 13 200 1,gsub flap,endm,subr flap,wait 1,retn,endm",
    ],
)
def test_an_early_endm_does_not_cut_a_script(tmp_path, stored):
    agent = agent_of(tmp_path, C1 + stored.replace(",", "\n"))
    assert [script.text for script in agent.scripts] == [stored]


def test_stored_code_leads_back_to_its_lines(tmp_path):
    agent = agent_of(tmp_path, C1 + CODE)
    assert agent.scripts[1].locate(INSTALL.index("setv"))[3:5] == (6, 5)
    assert agent.remover.locate(REMOVE.index("scrx"))[3:5] == (20, 5)


def test_builds_do_not_depend_on_the_day(tmp_path):
    addon = compiled(tmp_path, f"{C2}*# Author = me").addon
    assert meaning(addon)[0][0][2]["Creation Date"] == "0000-00-00"


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        (C1 + '*# C1-Name "Again"', 4, "one agent"),
        (C1 + '*# C2-Name "Kite"', 4, "for one game"),
        (C1 + "*# Quantity = lots", 15, "not a whole number"),
        (C2 + "*# Version = 256", 14, "from 0 to 255"),
        (C2 + "*# Expires = 31-12-2030", 14, "not a date"),
        (C2 + "*# Attach k.c16", 11, ".s16 and .wav"),
        (C2 + "*# Attach lost.wav", 11, "no file"),
        (C2 + "*# Atach k.s16", 4, 'did you mean "Attach"?'),
        (C2 + "*# Image = k[1].s16", 12, "no frame 1"),
        (C1 + "*# Image = wide.png", 12, "at most 1000"),
        (C1 + "*# Remover = r.cos\nrscr\nstop", 14, "write *# Rscr r.cos"),
        (C1 + "iscr dde: puts [☃]", 17, "U+2603"),
    ],
)
def test_each_mistake_is_reported_once_at_its_place(tmp_path, text, column, words):
    (problem,) = mistakes(tmp_path, text, {"k.png": png(), "wide.png": png(size=(1001, 1))})
    assert place(problem) == (2, column)
    assert words in str(problem)


def test_an_agent_needs_a_name(tmp_path):
    assert "no name" in mistakes(tmp_path, "**CAOS2Cob C1")[0].message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (C1 + "inst", "in no script"),
        (C1 + "iscr\nendm\niscr\nendm", "Sprinkle = true"),
        (C1 + "*# Author = me", 'has no "Author"'),
        (C1 + "*# Quantty = 1", 'did you mean "Quantity"?'),
        (C1 + "*# Quantity 1", "write *# Quantity = 1"),
        (C1 + "*# Qty = 1\n*# Quantity = 2", "last value counts"),
        (C1 + "iscr\nendm\n*# Quantity = 2", "below code"),
        (C2 + "*# Attach old.s16", "555"),
        (C2 + "*# Iscr event.cos", "name the file with Link"),
    ],
)
def test_what_would_go_wrong_in_silence_gets_a_warning(tmp_path, text, words):
    result = compiled(tmp_path, text, {"old.s16": bytes(6), "event.cos": "scrp 1 2 3 4\nendm"})
    assert [words in str(warning) for warning in result.warnings] == [True]


def test_fields_that_only_creatures_2_has_tell_the_game(run, tmp_path):
    fields = "Last Usage Date = 2020-5-1", "Author Name = Maker", "Creation Date = 2020-5-14"
    head = "".join(f"*# {line}\n" for line in ("AgentName = Lamp", *fields, "Reuse Interval = 10"))
    (tmp_path / "lamp.cos").write_text(f"**CAOS2Cob\n{head}iscr\n dde: puts [hello]\nendm\n")
    said = run("build", tmp_path / "lamp.cos").stderr
    [agent] = open_addon(tmp_path / "lamp.cob").agents
    assert (agent.game, agent.author, agent.supply.reuse_interval) == ("c2", "Maker", 10)
    assert "ignored" not in said
