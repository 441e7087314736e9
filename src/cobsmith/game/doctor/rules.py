"""The rules that only a game folder can break. `doctor` runs them."""

from pathlib import Path

from cobsmith.diagnostics import Location, Severity
from cobsmith.rules.findings import Fault, Finding
from cobsmith.rules.registry import Rule, declare

STALE_FILE = declare(
    "stale-file",
    Severity.ERROR,
    effect="the agent shows old pictures, plays old sounds, or stops with an error",
    explanation="""The game unpacks an add-on's sprites, sounds and catalogues once, and never
    overwrites them, so after an update it goes on using the old ones. A sprite that the game has
    only converted between 565 and 555 is not stale. `doctor --fix` puts the add-on's own copy in
    place and keeps a backup. It leaves alone a file that the game's start-up scripts use, and a
    breed's body files. Where nothing shows that the file did not come with the game, as in
    Creatures 2 unless cobsmith installed the old version, this is a warning with no fix.""",
)
ORPHAN_FILE = declare(
    "orphan-file",
    Severity.WARNING,
    effect="a later add-on with a file of this name gets the wrong one",
    explanation="""The games never delete what they unpacked. This file came with an add-on that
    cobsmith installed and that is gone, and no other add-on uses it. Files whose owner is not on
    record are never reported. `doctor --fix` removes it and keeps a backup; objects that are still
    in a saved world need their sprites, so remove those first.""",
)
MISPLACED_FILE = declare(
    "misplaced-file",
    Severity.WARNING,
    effect="the game does not see it, so the agent is missing from the injector or fails",
    explanation="""Each game looks for add-ons in one folder and by their extension. It does not
    look in subfolders or in zips, and it finds a sprite or a sound only in the folder for its
    kind. `doctor --fix` moves or renames the file, unless a version of it is already in place or
    its folder is named as if it were put aside on purpose.""",
)
FILE_CASE = declare(
    "file-case",
    Severity.ERROR,
    effect="the game acts as if the file were not there",
    explanation="""The Linux engine looks for sprites, sounds and body data by their names in
    lower case, and for add-ons, catalogues and scripts by extensions in lower case. On Windows and
    under Wine, case does not matter. `doctor --fix` renames the file. In a Windows copy
    that may be played with either engine this is a warning, and only about what add-ons use.""",
)
DETECTED_BROKEN = declare(
    "detected-broken",
    Severity.WARNING,
    effect="the agent has vanished from the injector",
    explanation="""When Docking Station cannot read an add-on, it adds `.detected_broken` to its
    name. That also happens to a good file that was still being copied or was replaced while the
    game ran. `doctor --fix` gives the name back if the file is intact, and takes the file away,
    with a backup, if a good copy has since been put beside it.""",
)
OTHER_GAME = declare(
    "other-game",
    Severity.WARNING,
    effect="it is not listed in this game",
    explanation="""Each game lists only its own add-ons. The one exception is that a Docking
    Station which is docked with Creatures 3 lists that game's agents, in the Creator.""",
)


def finding(rule: Rule, message: str, paths: list[Path], remedy: str, *, fixed: bool) -> Finding:
    at, *also = (Location(str(path)) for path in paths)
    return rule.finding(Fault(message, at, remedy, also=tuple(also)))._replace(fixable=fixed)
