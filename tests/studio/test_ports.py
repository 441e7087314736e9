import re

from tests.support.browser import open_card, press, visit
from tests.support.classic import cob, fixture_cob, saved, stand_in
from tests.support.rules import toy
from tests.support.studio_client import page_of, words
from tests.support.zips import zipped


def test_a_cob_opens_in_the_editor_beside_its_report(launch, shelf, run, tmp_path):
    file = saved(fixture_cob("c1_food"), shelf / "bun.cob")
    toy().save(shelf / "toy.agents")
    client = launch(shelf)
    address = page_of(client, "bun.cob")
    assert "Port to Docking Station" in client.read(address)
    assert "Port to" not in client.read(page_of(client, "toy.agents"))

    reply = client.act(f"{address}/port")
    assert "still the work of its author" in reply["notice"]
    editor = client.read(reply["go"])
    assert "Port report Food, ported from Creatures 1 to Docking Station" in editor
    assert "still the work of its author" in editor

    run("port", file, "--to", "ds", "-o", tmp_path / "typed")
    for name in ("cobsmith.toml", "port-report.txt", "scripts/food.cos"):
        made = client.studio.home.ports / "bun_ds" / name
        assert made.read_bytes() == (tmp_path / "typed" / name).read_bytes()


def test_a_second_port_offers_the_first_and_never_replaces_it(launch, shelf):
    saved(fixture_cob("c2_toy"), shelf / "ball.cob")
    client = launch(shelf)
    address = f"{page_of(client, 'ball.cob')}/port"
    client.act(address)
    first = client.studio.home.ports / "ball_ds"
    (first / "port-report.txt").write_text("<b>Mine</b>\n  gone.cos:3: done\n", "utf-16")

    assert "ball_ds" in words(client.act(address)["dialog"])
    editor = client.read(client.act("/sources?offer=true", path=str(first))["go"])
    assert "<b>Mine</b> gone.cos:3: done" in editor
    client.act(address, force=True)
    assert sorted(path.name for path in first.parent.iterdir()) == ["ball_ds", "ball_ds_2"]


def test_a_missing_sprite_asks_for_the_old_game_and_a_lift_is_refused(launch, shelf, tmp_path):
    cobs = {
        "bun.cob": fixture_cob("c1_food", files=False),
        "up.cob": cob("c1", {"Up": ["inst,new: lift lift 3 0,setv clas 50462976,endm"]}),
    }
    (shelf / "pack.zip").write_bytes(zipped({name: a.to_bytes() for name, a in cobs.items()}))
    client = launch(shelf)
    assert "lift" in client.refusal(f"{page_of(client, 'up.cob')}/port")

    address = f"{page_of(client, 'bun.cob')}/port"
    assert "bunn.spr" in words(client.act(address)["dialog"])
    assert "shelf" in words(client.get(address, params={"path": tmp_path}).json()["dialog"])
    (tmp_path / "bunn.spr").write_bytes(stand_in("bunn.spr"))
    assert "bun.agents" in client.read(client.act(address, path=str(tmp_path), force=True)["go"])


def test_a_line_of_the_report_leads_to_its_line_in_the_script(launch, shelf, page, tmp_path):
    saved(fixture_cob("c1_food", files=False), shelf / "bun.cob")
    (tmp_path / "bunn.spr").write_bytes(stand_in("bunn.spr"))
    visit(page, launch(shelf), "/")
    open_card(page, "Food")
    press(page, "Port to Docking Station")
    page.get_by_label("Folder", exact=True).fill(str(tmp_path))
    press(page, "Port with this folder")
    link = page.locator("#port-report li", has_text="chwp.wav").get_by_role("link")
    number = int(re.search(r"\d+$", link.inner_text())[0])
    link.click()
    text, start = page.locator("textarea:focus").evaluate("box => [box.value, box.selectionStart]")
    assert text[:start].count("\n") + 1 == number
    assert "chwp.wav" in text.splitlines()[number - 1]
