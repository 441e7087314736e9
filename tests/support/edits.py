"""Small add-ons to derive from, compare and renumber."""

from cobsmith.addon.load.open import new_addon
from cobsmith.formats.sprites.codec import frame_from_raw, write_sprite
from cobsmith.formats.sprites.kinds import PixelFormat, SpriteKind
from cobsmith.formats.sprites.records import Sprite

C1_VENDOR = [
    "scrp 2 8 200 1,new: simp nuts 1 0 500 0,setv clas 33999104,snde chnk,endm",  # 2 6 201
    "scrp 2 6 201 1,kill ownr,endm",
    "inst,new: simp vend 2 0 500 0,setv clas 34129920,edit,endm",  # 2 8 200
]
C2_BALL = [
    "scrp 2 13 30000 1,setv velx 9,endm",
    "scrp 2 13 30000 6,snde boin,endm",
    "inst,new: simp ball 1 0 500 0,setv cls2 2 13 30000,edit,endm",
]
DS_TOP = """\
* A spinning top
inst
new: simp 2 21 1000 "top" 4 0 500
bhvr 1

scrp 2 21 1000 1
	doif totl 2 21 1000 lt 1000
		snde "whir"
	endi
endm

scrp 2 21 1000 9
	pose 0
endm
"""
DS_TOP_REMOVER = "enum 2 21 1000 kill targ next scrx 2 21 1000 1 scrx 2 21 1000 9"


def agent_with(game, scripts, remover=None, name="Toy", files=None):
    addon = new_addon(game)
    agent = addon.add_agent(name, game)
    agent.set_scripts([scripts] if isinstance(scripts, str) else scripts)
    agent.set_remover(remover)
    for file_name, content in (files or {}).items():
        addon.add_asset(file_name, content)
        agent.add_dependency(file_name)
    return agent


def sprite(*frames, kind=SpriteKind.C16):
    """Each frame is one row of pixels, two bytes to a pixel."""
    rows = tuple(frame_from_raw(row, len(row) // 2, 1, PixelFormat.RGB565) for row in frames)
    return write_sprite(Sprite(kind, PixelFormat.RGB565, rows))


def saved(agent, path):
    agent.addon.save(path)
    return path
