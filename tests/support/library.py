"""Small collections to index."""

import io
import zipfile

from benchmarks.addon_data import Toy, make_addon
from cobsmith.caos.classifier import Classifier
from cobsmith.library.records import Query
from cobsmith.operations.library.add import add
from cobsmith.operations.library.query import search
from cobsmith.profiles.games import Game


def toy(name, game="ds", species=None, *, number=0, version=1, tags=None):
    """An add-on with a sprite and a sound that are named after `number`: aaaa, aaab and so on."""
    classifier = Classifier(2, 21, species or 100 + number)
    addon = make_addon(Toy(number, Game(game), name, classifier, version))
    addon.agents[0].tags.pop("Agent Author", None)
    addon.agents[0].tags.update(tags or {})
    return addon


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def fill(folder):
    """One of everything: three formats, a copy, a later version, nested zips and a bad file."""
    folder.mkdir(exist_ok=True)
    ball = toy("Rubber Ball", species=1102, tags={"Agent Author": "Shee Salvage"})
    ball.save(folder / "ball.agents")
    about = {"Agent Description": "Sells crème brûlée, and a ball with each."}
    toy("Café Vendor", "c3", number=1, tags=about).save(folder / "SweetShop.agents")
    toy("Drum", "c2", number=2).save(folder / "drum.cob")
    kite = toy("Kite", "c1", number=3)
    inner = zipped({"kite.cob": kite.to_bytes(), **kite.companions("kite.cob")})
    members = {
        "readme.txt": "Have fun.",
        "ball.agents": ball.to_bytes(),
        "new/ball.agents": toy("Rubber Ball", species=1102, version=2).to_bytes(),
        "extras/classic.zip": inner,
    }
    (folder / "pack.zip").write_bytes(zipped(members))
    (folder / "broken.agents").write_bytes(ball.to_bytes()[:200])
    return folder


def write(folder, files):
    """Put files in a folder, and add the folder to the default library."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    add([folder])


def titles(*arguments, **parts):
    return [listing.title for listing in search(Query(*arguments, **parts)).listings]


def only(*arguments, **parts):
    (listing,) = search(Query(*arguments, **parts)).listings
    return listing
