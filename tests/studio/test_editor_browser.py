"""The editor in real Chromium: two tabs, a kill, undo, and everything that once lost work."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from cobsmith.addon.load.open import open_addon
from cobsmith.formats.sprites.codec import read_sprite
from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.project.unpacking import write_project
from tests.support.browser import press, visit
from tests.support.studio_samples import png, sprite, toy


def field(page, label):
    return page.get_by_label(label, exact=True)


def idle(page):
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")


def fill(page, label, text):
    with page.expect_response(re.compile("/type$")):
        field(page, label).fill(text)


def choose(scope, name, content):
    files = [{"name": name, "mimeType": "image/png", "buffer": content}]
    scope.locator("input[type=file]").set_input_files(files)


def ball(game="ds"):
    addon = toy("Ball", game, 90)
    for name in ("aaaa.wav", "bbbb.wav"):
        addon.add_asset(name, b"RIFF")
    return addon


@pytest.fixture
def edit(page, launch, shelf):
    """Open an add-on in the editor. Gives a function that returns the draft's add-on."""

    def start(addon):
        addon.save(shelf / ("ball.agents" if addon.format == "pray" else "ball.cob"))
        client = launch(shelf)
        address = client.edit(client.card("Ball"))
        page.on("dialog", lambda question: question.accept())
        page.goto(client.address.replace("/?", f"{address}?"))
        return lambda: client.studio.drafts.get(address.rpartition("/")[2]).addon

    return start


@pytest.fixture
def second_tab(page):
    """A tab that misses the moment when it is looked at again, as a window beside another does."""

    def start():
        tab = page.context.new_page()
        tab.route("**/revision", lambda route: route.fulfill(json={}))
        tab.on("dialog", lambda question: question.accept())
        tab.goto(page.url)
        return tab

    return start


def test_two_tabs_keep_both_texts(page, edit, second_tab):
    stored = edit(ball())
    tab = second_tab()
    fill(page, "Script 1", "inst\n* First.\n")
    field(tab, "Description").fill("From the second.")
    expect(field(tab, "Script 1")).to_have_value("inst\n* First.\n")
    expect(tab.locator("#undo")).to_have_attribute("title", re.compile("Description"))
    assert stored().agents[0].description == "From the second."

    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(field(page, "Description")).to_have_value("From the second.")
    fill(page, "Script 1", "inst\n* Again.\n")
    field(tab, "Script 1").fill("inst\n* Second.\n")
    expect(field(tab, "Your text")).to_have_value("inst\n* Second.\n")
    expect(field(tab, "Script 1")).to_have_value("inst\n* Again.\n")
    assert "Again" in stored().agents[0].scripts[0].text
    tab.reload()
    with tab.expect_response(re.compile("/type$")):
        press(tab, "Use mine")
    assert "Second" in stored().agents[0].scripts[0].text


def test_a_stale_tab_removes_no_other_file_and_overwrites_no_other_script(page, edit, second_tab):
    stored = edit(ball("c2"))
    remover, typist = second_tab(), second_tab()
    press(page, "Remove aaaa.wav")
    expect(page.get_by_text("aaaa.wav")).to_have_count(0)
    press(page, "Remove script 1")
    expect(field(page, "Script 2")).to_have_count(0)
    press(remover, "Remove aaaa.wav")
    expect(remover.get_by_role("dialog")).to_contain_text("changed in another tab")
    expect(remover.get_by_text("aaaa.wav")).to_have_count(0)
    field(typist, "Script 1").fill("stop\nendm")
    expect(field(typist, "Your text")).to_have_value("stop\nendm")
    assert [asset.name for asset in stored().assets] == ["bbbb.wav"]
    assert [script.text for script in stored().agents[0].scripts] == ["inst,snde boom,endm"]


@contextmanager
def studio_to_kill():
    command = [sys.executable, "-m", "cobsmith", "studio", "--no-browser"]
    with subprocess.Popen(command, text=True, stdout=subprocess.PIPE) as process:
        try:
            yield process.stdout.readline().strip().replace("/?", "/drafts?")
        finally:
            process.kill()


def test_work_outlasts_a_kill_and_save_says_that_the_studio_has_stopped(browser, launch):
    with browser.new_page() as page:
        with studio_to_kill() as address:
            page.goto(address)
            field(page, "Its name").fill("Kite")
            page.get_by_label("Creatures 1").check()
            with page.expect_event("load"):
                press(page, "Start")
            code = "* Mine.\n" + field(page, "Script 1").input_value()
            fill(page, "Script 1", code)
            files, remover = (
                page.locator(".files").inner_text(),
                field(page, "Remover").input_value(),
            )
        field(page, "Description").fill("Too late.")
        press(page, "Save")
        expect(page.get_by_role("dialog")).to_contain_text("The studio does not answer")
        expect(field(page, "Description")).to_have_value("Too late.")

    with browser.new_page() as page:
        page.goto(launch().address.replace("/?", "/drafts?"))
        with page.expect_event("load"):
            page.get_by_role("link", name="Kite").click()
        expect(field(page, "Script 1")).to_have_value(code)
        expect(field(page, "Remover")).to_have_value(remover)
        expect(page.get_by_label("Work it out")).to_be_checked()
        assert ".spr" in files
        assert page.locator(".files").inner_text() == files
        press(page, "Undo")
        expect(field(page, "Script 1")).not_to_have_value(code)


def test_the_editor_lists_what_the_first_release_rescued(page, launch, private_home):
    sample = Path(__file__).parents[1] / "editor" / "samples" / "unsaved-work-1"
    shutil.copytree(sample, private_home / "studio" / "Unsaved work")
    visit(page, launch(), "/drafts")
    drafts = page.locator('main a[href^="/drafts/"]')
    expect(drafts.first).to_be_visible()
    drafts.first.click()
    expect(page.get_by_label("Work it out").first).to_be_checked()


def test_edit_offers_unsaved_work(page, edit):
    edit(ball())
    fill(page, "Description", "Mine.")
    for choice, description in (("Start afresh", "A toy."), ("Go on with it", "Mine.")):
        page.goto(re.sub("/drafts.*", "/", page.url))
        with page.expect_event("load"):
            page.locator(".card").click()
        press(page, "Edit")
        page.get_by_role("dialog").get_by_text(choice, exact=True).click()
        expect(field(page, "Description")).to_have_value(description)


def test_undo_outlasts_a_button_and_a_remover_is_not_replaced_unasked(page, edit):
    edit(ball())
    original, tick = field(page, "Script 1").input_value(), page.get_by_label("Work it out")
    fill(page, "Script 1", original + "* Mine.\n")
    tick.click()
    press(page, "Keep mine")
    expect(tick).not_to_be_checked()
    tick.click()
    press(page, "Replace it")
    expect(field(page, "Remover")).to_have_value("inst\nscrx 2 21 90 1\n")
    for label, text in (("Remover", "scrx 2 21 90 1"), ("Script 1", original)):
        idle(page)
        page.keyboard.press("Control+z")
        expect(field(page, label)).to_have_value(text)
    expect(page.get_by_text("No unsaved changes")).to_be_visible()
    idle(page)
    page.keyboard.press("Control+y")
    expect(field(page, "Script 1")).to_have_value(original + "* Mine.\n")
    expect(field(page, "Script 1")).to_be_focused()


def test_a_sprite_is_not_replaced_unasked_and_keeps_its_pixels(page, edit):
    addon = ball()
    addon.add_asset("ball.c16", original := sprite("ball.c16", 3, PixelFormat.RGB555))
    stored, dialog = edit(addon), page.get_by_role("dialog")
    choose(page.locator(".dropzone"), "ball.png", png())
    expect(dialog).to_contain_text("has 3 frames, and would have 1")
    dialog.get_by_label("another name").fill("orb")
    press(dialog, "Add it")
    expect(page.locator(".files").get_by_role("link", name="orb.c16")).to_be_visible()
    for choice, widths in (("Keep the other frames", [12, 21, 22]), ("Replace every frame", [12])):
        idle(page)
        choose(page.locator(".files li", has_text="ball.c16"), "new.png", png())
        press(dialog, choice)
        expect(dialog).to_be_hidden()
        idle(page)
        redrawn = read_sprite(stored().asset("ball.c16").read(), "ball.c16")
        assert [frame.width for frame in redrawn.frames] == widths
        assert redrawn.pixel_format is PixelFormat.RGB555
        press(page, "Undo")
        expect(page.locator("#redo")).to_be_enabled()
        assert stored().asset("ball.c16").read() == original


def test_escape_in_a_catalogue_loses_nothing(page, edit):
    addon = ball()
    addon.add_asset("ball.catalogue", b'TAG "a"\n"b"\n')
    stored = edit(addon)
    for text in ('TAG "a"\n"c"\n', 'TAG "a"\n"☃"\n'):
        press(page, "Edit ball.catalogue")
        field(page, "Its text").fill(text)
        page.keyboard.press("Escape")
    expect(field(page, "Your text")).to_have_value('TAG "a"\n"☃"\n')
    assert stored().asset("ball.catalogue").read() == b'TAG "a"\n"c"\n'


def test_a_c1_cob_explains_its_fields_and_refuses_what_the_game_cannot_use(page, edit):
    edit(ball("c1"))
    expect(field(page, "Quantity")).to_have_accessible_description(re.compile("255 or more"))
    expect(field(page, "Sprinkle")).to_have_accessible_description(re.compile("install script"))
    fill(page, "Expiry Date", "2030-31-12")
    expect(page.get_by_text("no such day as 2030-31-12")).to_be_visible()
    fill(page, "Expiry Date", "2030-12-31")
    choose(page.locator(".dropzone"), "My Brick.png", png())
    expect(page.get_by_role("dialog")).to_contain_text("exactly four characters")
    field(page, "The sprite's name").fill("brik")
    press(page, "Add it")
    expect(page.get_by_role("link", name="brik.spr")).to_be_visible()


def test_a_tag_keeps_its_zeros(page, edit):
    stored = edit(ball())
    expect(field(page, "Agent Type")).to_have_accessible_description(re.compile("ignores"))
    page.get_by_text("Add a tag").click()
    field(page, "The new tag's name").fill("Licence")
    field(page, "The new tag's value").fill("007")
    press(page, "Add")
    expect(field(page, "Licence")).to_have_value("007")
    press(page, "Make Licence a number")
    expect(field(page, "Licence")).to_have_value("7")
    press(page, "Make Licence text")
    expect(page.get_by_role("button", name="Make Licence a number")).to_be_visible()
    assert stored().agents[0].tags["Licence"] == "7"


def test_health_leads_to_the_line_and_a_rename_and_a_repair_say_what_they_changed(page, edit):
    addon, dialog = ball(), page.get_by_role("dialog")
    addon.add_asset("bounce.wav", b"RIFF")
    other = addon.add_agent("Other", "c3")
    other.set_scripts(['inst\nrtar 2 21 90\nsndc "bounce"\n'])
    other.add_dependency("bounce.wav")
    del other.tags["Agent Type"]
    edit(addon)
    page.locator(".remark", has_text="four characters").get_by_role("link").first.click()
    expect(field(page, "Name")).to_have_value("Other")
    expect(script := field(page, "Script 1")).to_be_focused()
    assert (
        script.evaluate("s => s.value.slice(s.selectionStart, s.selectionEnd)") == 'sndc "bounce"'
    )

    press(page, "Rename bounce.wav")
    field(page, "Its new name").fill("bnce")
    press(dialog, "Rename")
    expect(dialog).to_contain_text('+sndc "bnce"')
    expect(field(page, "Dependencies")).to_have_value("bnce.wav")
    press(dialog, "Close")
    press(page, "Fix what can be fixed")
    expect(dialog).to_contain_text('+"Agent Type" 0')
    expect(field(page, "Agent Type")).to_have_value("0")


def test_a_project_is_opened_and_saved_into(page, launch, shelf):
    write_project(open_addon(ball().to_bytes()), shelf)
    dialog, script = page.get_by_role("dialog"), shelf / "scripts" / "Ball.cos"
    before = script.read_bytes()
    page.goto(launch().address.replace("/?", "/drafts?"))
    press(page, "Open a project or a source")
    field(page, "Folder").fill(str(shelf))
    press(dialog, "Go")
    with page.expect_event("load"):
        press(dialog, "Open this project")
    fill(page, "Script 1", field(page, "Script 1").input_value().replace("pose 1", "pose 2"))
    page.keyboard.press("Control+s")
    expect(dialog).to_contain_text("+  pose 2")
    press(dialog, "Save into the source")
    expect(page.get_by_text("No unsaved changes")).to_be_visible()
    assert script.read_bytes() == before.replace(b"pose 1", b"pose 2")


def test_back_shows_the_draft_as_it_is_now(page, edit, second_tab):
    edit(ball())
    fill(page, "Script 1", "* First.\n")
    tab = second_tab()
    page.get_by_role("link", name="Editor").click()
    expect(page.get_by_text("On the workbench")).to_be_visible()
    fill(tab, "Script 1", "* Second.\n")
    page.go_back()
    expect(field(page, "Script 1")).to_have_value("* Second.\n")


def test_an_edit_that_the_source_cannot_take_is_flagged_at_once(page, launch, shelf):
    (source := shelf / "kite.cos").write_text('*# DS-Name "Kite"\ninst\n')
    client, flag = launch(), page.get_by_text("The source cannot take this")
    address = client.act("/sources", path=str(source))["go"]
    page.goto(client.address.replace("/?", f"{address}&"))
    expect(flag).to_be_hidden()
    press(page, "Add a script")
    fill(page, "Script 2", "stop")
    expect(flag).to_be_visible()
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("Put it in Script 1")
    expect(page.get_by_role("button", name="Save into the source")).to_have_count(0)


def test_a_new_addon_starts_as_the_chosen_kind(page, launch):
    visit(page, launch(), "/drafts")
    page.get_by_label("Its name").fill("Snack Bar")
    page.get_by_label("A vendor").check()
    press(page, "Start")
    expect(field(page, "Script 1")).to_have_value(re.compile("new: simp 2 23 "))
