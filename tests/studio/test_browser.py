"""Whole journeys in real Chromium. The `page` fixture fails any that writes a console error."""

import re
import threading
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from cobsmith.addon.load.open import open_addon
from cobsmith.addon.preview import preview_frames
from cobsmith.formats.sprites.codec import read_sprite
from cobsmith.studio.routes import game as game_routes
from tests.support.browser import PATIENCE_MS, drop, follow, go_by, open_card, press
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.creatures import creature_file, file_of, tag_block
from tests.support.studio_samples import png, snapshot, toy, zipped

MARKUP = """</textarea></title>"'><img id=evil src=x onerror=alert(1)>"""

_LOG_CHANGES = """element => {
    new MutationObserver(() => console.log(element.textContent))
        .observe(element, {childList: true});
}"""


def fetched(page, link, folder):
    with page.expect_download() as started:
        page.get_by_role("link", name=link, exact=True).click()
    started.value.save_as(folder / started.value.suggested_filename)
    return folder / started.value.suggested_filename


def test_drop_a_zip_install_see_a_clash_and_undo(page, launch, game):
    toy("Old Ball", pose=1).save(game / "My Agents" / "old.agents")
    before, dialog = snapshot(game), page.get_by_role("dialog")
    page.goto(launch(game=game).address)
    expect(page.get_by_role("heading", name="An empty nest")).to_be_visible()
    assert "token" not in page.url

    drop(page, {"ball.zip": zipped({"new.agents": toy("New Ball", pose=2).to_bytes()})})
    open_card(page, "New Ball")
    press(page, "Install")
    expect(dialog.locator(".clash .sides b")).to_have_text(["new.agents", "old.agents"])
    assert snapshot(game) == before
    press(dialog, "Install anyway")
    expect(page.get_by_text("Installed in Docking Station")).to_be_visible()
    assert (game / "My Agents" / "new.agents").is_file()

    follow(page, page.get_by_role("link", name="My game"))
    expect(page.locator(".clash")).to_contain_text("the one injected last wins")
    press(page, "Undo")
    press(dialog, "Undo")
    expect(page.get_by_text("All is well")).to_be_visible()
    assert snapshot(game) == before


def test_make_a_c1_cob_from_a_png_and_a_script(page, launch, tmp_path):
    page.goto(launch().address)
    follow(page, page.get_by_role("link", name="Editor"))
    page.get_by_label("Its name").fill("Red Brick")
    page.get_by_label("Creatures 1").check()
    page.get_by_label("Nothing").check()
    go_by(page, "Start")

    script = page.get_by_label("Script 1", exact=True)
    script.fill("* A brick.\n\ninst\nbogus 1\nendm")
    expect(page.locator(".line-notes").first).to_contain_text(re.compile('Line 4.*"bogus"'))
    install = "inst\nnew: simp brik 1 0 500 0\nsetv clas 34458624\nedit\nendm\n"
    script.fill(install + "scrp 2 13 204 1\n  pose 0\nendm\n")
    expect(page.locator(".colours .command").first).to_have_text("inst")
    expect(page.get_by_label("Remover")).to_have_value(re.compile("scrx 2 13 204 1"))
    drop(page, {"brik.png": png()})
    expect(page.get_by_role("link", name="brik.spr")).to_be_visible()
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")
    drop(page, {"brik.png": png((20, 10))}, onto="[data-picture]")
    expect(page.locator("[data-player] img")).to_be_visible()

    press(page, "Build")
    out = tmp_path / "out"
    names = ["red_brick.cob", "red_brick.rcb", "brik.spr"]
    cob, _, sprite = (fetched(page, name, out) for name in names)
    agent = open_addon(cob).agent("Red Brick")
    assert [script.text for script in agent.scripts] == [
        "scrp 2 13 204 1,pose 0,endm",
        "inst,new: simp brik 1 0 500 0,setv clas 34458624,edit,endm",
    ]
    assert "enum 2 13 204" in agent.remover.text
    assert [(f.width, f.height) for f in preview_frames(agent)] == [(20, 10)]
    assert read_sprite(sprite.read_bytes(), "brik.spr").frames[0].width == 12
    with ZipFile(fetched(page, "Download the zip", out)) as archive:
        assert archive.namelist() == [*names, "readme.txt"]


@pytest.mark.parametrize("origin", ["made", pytest.param("corpus", marks=needs_corpus)])
def test_editing_a_description_changes_only_that(page, launch, shelf, tmp_path, origin):
    file = shelf / "ball.agents"
    real = CORPUS / "pray" / "rubber_ball.agents"
    original = real.read_bytes() if origin == "corpus" else toy("Ball").to_bytes()
    file.write_bytes(original)
    page.goto(launch(shelf).address)
    follow(page, page.locator(".card"))
    go_by(page, "Edit")
    name = page.get_by_label("Name", exact=True).input_value()
    page.get_by_label("Description", exact=True).fill("Bouncier than ever, café!")
    press(page, "Build")

    built = open_addon(fetched(page, "ball.agents", tmp_path / "out"))
    old = open_addon(original)
    blocks = zip(old.record.blocks, built.record.blocks, strict=True)
    assert [a.name for a, b in blocks if a.stored[:] != b.stored[:]] == [name]
    changed = {"Agent Description": "Bouncier than ever, café!"}
    expected = [(tag, changed.get(tag, value)) for tag, value in old.agent(name).tags.entries()]
    assert built.agent(name).tags.entries() == expected
    assert file.read_bytes() == original


def test_a_changed_file_is_not_clobbered(page, launch, shelf):
    (file,) = toy("Ball").save(shelf / "ball.agents")
    client, dialog, warnings = launch(shelf), page.get_by_role("dialog"), []
    page.on("dialog", lambda box: (warnings.append(box.type), box.dismiss()))
    page.goto(client.address)
    open_card(page, "Ball")
    go_by(page, "Edit")
    page.get_by_label("Description", exact=True).press_sequentially("Mine. ")

    file.write_bytes(theirs := toy("Ball", description="Theirs.").to_bytes())
    page.keyboard.press("Control+s")
    press(dialog, "Replace the original")
    expect(dialog).to_contain_text("changed on disk")
    press(dialog, "Save a copy")
    expect(page.get_by_text("No unsaved changes")).to_be_visible()
    follow(page, page.get_by_role("link", name="My game"))
    assert warnings == []
    assert file.read_bytes() == theirs
    saved = open_addon(client.studio.home.made / "ball" / "ball.agents")
    assert "Mine." in saved.agent("Ball").description


def test_text_that_cannot_be_stored_stops_a_build(page, launch, shelf):
    toy("Ball").save(shelf / "ball.agents")
    page.goto(launch(shelf).address)
    open_card(page, "Ball")
    go_by(page, "Edit")
    page.get_by_label("Agent Type", exact=True).fill("many")
    expect(page.get_by_text("must be a whole number")).to_be_visible()
    press(page, "Build")
    expect(page.get_by_role("dialog")).to_contain_text("cannot be stored")


def marked_up(game):
    addon = toy(MARKUP, game, species=90, description=MARKUP)
    agent = addon.agents[0]
    if game == "ds":
        agent.tags.update(
            {MARKUP: MARKUP, "Agent Author": MARKUP, "Web URL": "javascript:alert(1)"}
        )
        addon.add_asset(f"{MARKUP}.catalogue", MARKUP.encode())
        agent.add_dependency(f"{MARKUP}.c16")
    if game == "c2":
        agent.tags.update(
            dict.fromkeys(["Author", "Author Email", "Author URL", "Comments"], MARKUP)
        )
    agent.add_script(MARKUP)
    agent.set_remover(MARKUP)
    return addon


def test_markup_stays_text_in_every_field(page, launch, shelf, game):
    for name in ("c1", "c2", "ds"):
        marked_up(name).save(shelf / f"'&amp;{name}.{'agents' if name == 'ds' else 'cob'}")
    marked_up("ds").save(game / "My Agents" / "installed.agents")
    toy(MARKUP, species=90, description=MARKUP * 2).save(shelf / "second.agents")
    (shelf / "kin.creature").write_bytes(creature_file(name=MARKUP))
    mail = dict.fromkeys(["Subject", "Message", "Sender Nickname"], MARKUP)
    (shelf / "mail.warp").write_bytes(file_of([tag_block("MESG", MARKUP, mail)]))
    client = launch(shelf, game=game)
    page.on("dialog", lambda box: pytest.fail(f"a script ran: {box.message}"))

    def is_inert(scope=page):
        expect(scope.get_by_text(MARKUP).first).to_be_attached()
        assert page.locator("#evil, [onerror], [href^='javascript']").count() == 0

    page.goto(client.address)
    is_inert()
    old, new = client.card("amp;ds.agents"), client.card("second.agents")  # They share a card.
    cards = {*client.cards(), old, new}
    assert len(cards) == 6
    editable = {*client.cards(kind="agent"), old, new}
    comparison = f"{old}/compare/{new.rpartition('/')[2]}"
    for address in (*cards, *map(client.edit, editable), "/drafts", "/game", comparison):
        page.goto(str(client.base_url.join(address)))
        is_inert()
    page.goto(str(client.base_url.join(client.card("amp;ds.agents"))))
    page.get_by_role("button", name="View").click()
    is_inert(page.get_by_role("dialog"))
    client.drop({"toys.zip": zipped({f"{n}.cob": marked_up(n).to_bytes() for n in ("c1", "c2")})})
    page.goto(str(client.base_url.join("/dropped")))
    is_inert()
    page.goto(str(client.base_url.join(client.card("toys c1.cob"))))
    press(page, "Remove")
    is_inert(page.get_by_role("dialog"))
    page.goto(str(client.base_url.copy_with(params={"q": MARKUP})))
    expect(page.get_by_role("searchbox")).to_have_value(MARKUP)


def test_a_request_with_no_token_or_from_elsewhere_is_refused(browser, launch):
    client, context = launch(), browser.new_context()
    home, page = str(client.base_url), context.new_page()
    assert page.goto(home).status == 403
    expect(page.get_by_text("needs that studio's key")).to_be_visible()
    assert page.goto(client.address).status == 200
    assert page.goto(home).status == 200
    for header in ({"Host": "stranger.invalid"}, {"Origin": "http://stranger.invalid"}):
        assert context.request.post(f"{home}/drops", headers=header).status == 403
    assert context.request.post(f"{home}/drops").status == 200
    context.close()


def test_a_bad_file_gives_its_message_in_the_page(page, launch):
    page.goto(launch().address)
    drop(page, {"cut.agents": toy("Ball").to_bytes()[:-9]})
    expect(page.get_by_role("alert")).to_contain_text("cut.agents")
    open_card(page, "Not read")
    expect(page.get_by_role("heading")).to_have_text("cut.agents cannot be opened")


def test_a_folder_is_picked_and_searched_by_keyboard(page, launch, host):
    for name in ("Ball", "Kite"):
        toy(name).save(host.home / "Toys" / f"{name}.agents")
    page.goto(launch().address)
    page.get_by_role("button", name="Open a folder").press("Enter")
    page.get_by_role("button", name="Toys").press("Enter")
    expect(page.get_by_label("Folder", exact=True)).to_have_value(str(host.home / "Toys"))
    page.get_by_role("button", name="Use this folder").press("Enter")
    titles = page.locator(".card h2")
    expect(titles).to_have_text(["Ball", "Kite"])
    page.keyboard.type("/ki")
    expect(titles).to_have_text(["Kite"])
    page.get_by_label("Game").select_option("c1")
    expect(page.get_by_text("Nothing matches")).to_be_visible()


def test_a_game_is_browsed_to(page, launch, game):
    page.goto(launch().address)
    follow(page, page.get_by_role("link", name="My game"))
    press(page, "Browse to my game")
    press(page, "Use this folder")
    expect(page.get_by_role("alert")).to_contain_text("not a Creatures game")
    page.get_by_label("Folder", exact=True).fill(str(game))
    press(page, "Use this folder")
    expect(page.get_by_text("All is well")).to_be_visible()


def test_a_half_made_agent_is_finished_with_the_editors_buttons(page, launch, shelf):
    ball = toy("Ball")
    ball.add_agent("Ball for C3", "c3")
    ball.add_asset("ball.catalogue", b'TAG "a"\n"b"\n')
    (file,) = ball.save(shelf / "ball.agents")
    page.on("dialog", lambda box: box.accept())
    page.goto(launch(shelf).address)
    open_card(page, "Ball")
    go_by(page, "Edit")
    page.get_by_role("link", name="Ball for C3").click()
    expect(page.get_by_label("Name", exact=True)).to_have_value("Ball for C3")
    press(page, "Add a script")
    page.get_by_label("Script 1", exact=True).fill("scrp 2 21 77 1\nendm")
    page.get_by_label("Work it out from the scripts").check()
    expect(page.get_by_label("Remover")).to_have_value(re.compile("scrx 2 21 77 1"))
    page.get_by_text("Add a tag").click()
    page.get_by_label("The new tag's name").fill("Agent Bioenergy Value")
    page.get_by_label("The new tag's value").fill("5")
    press(page, "Add")
    expect(page.get_by_label("Agent Bioenergy Value", exact=True)).to_have_value("5")
    press(page, "Edit ball.catalogue")
    page.get_by_label("Its text").fill('TAG "a"\n"c"\n')
    press(page, "Done")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")
    press(page, "Save")
    press(page, "Replace the original")
    expect(page.get_by_text("No unsaved changes")).to_be_visible()
    go_by(page, "Close")

    saved = open_addon(file)
    agent = saved.agent("Ball for C3")
    assert agent.tags["Agent Bioenergy Value"] == 5
    assert agent.scripts[0].text == "scrp 2 21 77 1\nendm"
    assert saved.asset("ball.catalogue").read() == b'TAG "a"\n"c"\n'
    assert saved.agent("Ball").tags == ball.agent("Ball").tags


def test_the_demo_fills_every_page_even_in_a_narrow_window(page, launch):
    client = launch(demo=True)
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(client.address)
    duck = client.card("Bath Duck")
    for address in ("/", "/drafts", client.edit(duck), client.card("Pippin"), "/game", duck):
        page.goto(str(client.base_url.join(address)))
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address

    frame = page.locator("[data-player] img").first
    expect(frame).to_have_class("zoomed")
    assert frame.evaluate("image => image.width / image.naturalWidth") in (2, 3, 4, 5, 6)
    with page.expect_response(re.compile(r"/files/\d")) as sound:
        page.get_by_role("button", name=re.compile("Play .*wav")).click()
    assert sound.value.headers["content-type"] == "audio/wav"
    page.get_by_role("button", name=re.compile("View .*c16")).click()
    page.get_by_label("Frame", exact=True).press("End")
    expect(page.locator("output")).to_contain_text("Frame 7")
    press(page.get_by_role("dialog"), "Play")
    expect(page.locator("output")).not_to_contain_text("Frame 7")


def test_an_agent_is_copied_for_the_other_game_and_removed_again(page, launch, shelf):
    toy("Ball").save(shelf / "ball.agents")
    page.goto(launch(shelf).address)
    open_card(page, "Ball")
    go_by(page, "Edit")
    page.get_by_text("More agents in this file").click()
    press(page, "Copy this one for Creatures 3")
    expect(page.locator("#name")).to_have_value("Ball (C3)")
    page.once("dialog", lambda question: question.accept())
    page.get_by_text("More agents in this file").click()
    press(page, "Remove this one")
    expect(page.locator("#name")).to_have_value("Ball")
    expect(page.get_by_text("No unsaved changes")).to_be_visible()


def test_a_slow_doctor_is_announced(page, launch, game, monkeypatch):
    announced, doctor, said = threading.Event(), game_routes.doctor, []

    def slow_doctor(*arguments, **options):
        announced.wait(PATIENCE_MS / 1000)
        return doctor(*arguments, **options)

    def hear(message):
        said.append(message.text)
        announced.set()

    monkeypatch.setattr(game_routes, "doctor", slow_doctor)
    page.goto(launch(game=game).address)
    # A page that is being left cannot be asked anything, so it has to speak up.
    page.on("console", hear)
    page.locator("#notice").evaluate(_LOG_CHANGES)
    follow(page, page.get_by_role("link", name="My game"))
    assert said[0] == "The doctor is looking through your game…"
