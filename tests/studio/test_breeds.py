import html
import io
import re

import pytest
from PIL import Image

from cobsmith.addon.breed.contents import bodies_of
from cobsmith.addon.breed.picture import line_up, portrait
from cobsmith.examples.creature import example_creature
from cobsmith.profiles.breeds import Breed, Species
from tests.support.breeds import body_files, breed_files, egg_agent, in_game_folders, lay_out
from tests.support.studio_client import words
from tests.support.zips import zipped

FILES = {name: data for name, data in breed_files(stages=(0, 4)).items() if name != "e04y.c16"}
FORMS = {
    "packed": {"moss.agents": egg_agent(FILES).to_bytes()},
    "zip": {"moss.zip": zipped(in_game_folders(FILES))},
    "folder": {f"moss/{name}": data for name, data in in_game_folders(FILES).items()},
}


def pixels(client, address):
    picture = client.get(html.unescape(address)).raise_for_status().content
    return Image.open(io.BytesIO(picture)).tobytes()


@pytest.mark.parametrize("form", FORMS)
def test_a_breed_stands_on_its_card_and_on_its_page(launch, shelf, form):
    client = launch(lay_out(shelf, FORMS[form]))
    (preview,) = re.findall(r'src="([^"]+/preview[^"]*)"', client.get("/").text)
    standing = portrait(egg_agent(FILES)).pixels.tobytes()
    assert pixels(client, preview) == standing
    page = client.get(preview.partition("/preview")[0]).text
    assert "Male baby Male adult Left foot: no sprite Female baby Female adult" in words(page)
    assert pixels(client, re.findall(r'src="([^"]+/female/4[^"]*)"', page)[-1]) == standing


def test_a_creatures_page_names_its_breeds(launch, shelf):
    tail = egg_agent(body_files(3, Breed(Species.NORN, "h")), "Hebe")
    client = launch(lay_out(shelf, {"p.creature": example_creature(), tail.path: tail.to_bytes()}))
    text = client.read(client.card("pippin"))
    assert "Norn D , ChiChi head" in text
    assert re.search(r"Norn H from \S*[Hh]ebe\S* tail", text)


def test_my_game_shows_who_holds_each_slot(launch, shelf, game):
    rivals = [egg_agent(FILES), egg_agent(body_files(parts="a") | FILES, "<Fern>")]
    lay_out(game, {f"My Agents/{n}.agents": each.to_bytes() for n, each in enumerate(rivals)})
    client = launch(shelf, game=game)
    page = client.get("/game").text
    for label in ("Norn Y: Moss, &lt;Fern&gt;", "Norn D: kept for ChiChi", "Geat A: free"):
        assert f'aria-label="{label}"' in page
    dialog = client.get("/game/breeds/norn-y", params={"root": str(game)}).json()["dialog"]
    assert "Several breeds have files in this slot" in words(dialog)
    expected = line_up(bodies_of(rivals[0])).pixels.tobytes()
    assert pixels(client, re.search(r'src="([^"]+)"', dialog)[1]) == expected
