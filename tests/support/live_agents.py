"""Small add-ons to inject."""

from cobsmith.addon.load.open import new_addon

CREATE = 'inst new: simp 2 21 900 "toy" 1 0 500'
SCRIPT = f"{CREATE}\nscrp 2 21 900 1\n\tsetv ov00 1\nendm\n"
REMOVER = "enum 2 21 900 kill targ next scrx 2 21 900 1"
DERIVED = f"inst {REMOVER}"

EVENT = "scrp 2 13 90 1,setv obv0 1,endm"
INSTALLS = {
    "c1": "inst,new: simp toy_ 1 0 500 0,setv clas 34429440,endm",
    "c2": "inst,new: simp toy_ 1 0 500 0,setv cls2 2 13 90,endm",
}


def toy(game="ds", name="Toy", *, scripts=None, remover=None, files=(), needs=(), tags=()):
    addon = new_addon(game)
    agent = addon.add_agent(name, game)
    agent.set_scripts(scripts or ([INSTALLS[game], EVENT] if game in INSTALLS else [SCRIPT]))
    if remover:
        agent.set_remover(remover)
    for file, content in dict(files).items():
        addon.add_asset(file, content)
    for file in (*files, *needs):
        agent.add_dependency(file)
    agent.tags.update(tags)
    return addon


def saved(addon, folder, stem="toy"):
    path = folder / (stem + (".agents" if addon.format == "pray" else ".cob"))
    addon.save(path, force=True)
    return path
