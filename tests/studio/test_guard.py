import os
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

import cobsmith.studio
from cobsmith.limits import Limits
from tests.support.studio_client import words
from tests.support.studio_samples import toy

STUDIO = Path(cobsmith.studio.__file__).parent


def test_the_token_becomes_a_strict_cookie(launch):
    cookie = httpx.get(launch().address, trust_env=False).headers["set-cookie"]
    assert "SameSite=Strict" in cookie
    assert "HttpOnly" in cookie


@pytest.mark.parametrize(
    "address", ["/", "/?token=wrong", "/?token=é", "/static/main.js", "/folders"]
)
def test_nothing_is_given_without_the_token(launch, address):
    client = launch()
    client.cookies.clear()
    response = client.get(address)
    assert response.status_code == 403
    assert "set-cookie" not in response.headers


def test_another_studios_token_is_no_good(launch):
    first, second = launch(), launch()
    first.cookies.clear()
    assert first.get(f"/?{second.address.partition('?')[2]}").status_code == 403


def test_a_foreign_host_or_origin_is_refused_even_with_the_token(launch):
    client = launch()
    port = client.base_url.port
    for name, value in [
        ("Host", f"stranger.invalid:{port}"),
        ("Host", "127.0.0.1"),
        ("Origin", "http://stranger.invalid"),
        ("Origin", f"http://127.0.0.1:{port + 1}"),
        ("Origin", "null"),
    ]:
        assert client.get(client.address, headers={name: value}).status_code == 403
        assert client.post("/drops", headers={name: value}).status_code == 403
    assert client.post("/drops", headers={"Origin": f"http://127.0.0.1:{port}"}).status_code == 200


def test_every_answer_has_the_policy_and_there_are_no_api_pages(launch):
    client = launch()
    for address, status in {
        "/": 200,
        "/static/egg.svg": 200,
        "/docs": 404,
        "/openapi.json": 404,
    }.items():
        response = client.get(address)
        assert response.status_code == status
        assert "script-src 'self';" in response.headers["content-security-policy"]


def test_no_template_has_inline_code_or_escapes_escaping():
    for file in (STUDIO / "templates").rglob("*.html"):
        pattern = r"<script(?![^>]* src=)|<style|\s(style|on[a-z]+)=|\|\s*safe|https?://"
        assert not re.search(pattern, file.read_text("utf-8")), file


def test_only_open_folders_can_be_reached(launch, shelf):
    toy("Ball").save(shelf / "ball.agents")
    ball = launch(shelf).card("Ball")
    other = launch()
    assert other.cards() == []
    for address in (ball, f"{ball}/project", f"{ball}/files/0"):
        assert other.get(address).status_code == 404
    assert "no such add-on" in other.refusal(f"{ball}/edit")


def test_only_a_chosen_game_can_be_changed(launch, game):
    assert "not one of your games" in launch().refusal("/game/repair", root=str(game))


def test_the_picker_names_folders_and_no_files(launch, shelf):
    (shelf / "Inner").mkdir()
    (shelf / "diary.txt").touch()
    shown = words(launch().get("/folders", params={"path": f'"{shelf}"'}).json()["dialog"])
    assert "Inner" in shown
    assert "diary" not in shown


def test_an_uploads_name_cannot_leave_its_folder(launch):
    client = launch()
    client.drop({"../../C:\\ball.agents": toy("Ball").to_bytes()})
    (kept,) = client.studio.home.dropped.rglob("*.agents")
    assert kept.name == "ball.agents"


@pytest.mark.parametrize("content", [b"x" * 101, [b"x" * 60] * 2], ids=["announced", "streamed"])
def test_an_upload_is_held_to_the_limits(launch, content):
    client = launch(limits=Limits(file_bytes=100))
    key = client.act("/drops")["drop"]
    reply = client.put(f"/drops/{key}?name=big.agents", content=content).json()
    assert "over the file-bytes limit of 100" in words(reply["problem"])
    assert "--limit" not in reply["problem"]
    assert list(client.studio.scratch.iterdir()) == []


def test_a_form_is_held_to_the_limits(launch):
    client = launch(limits=Limits(tag_bytes=100))
    assert client.post("/folders", json={"path": "x" * 100}).status_code == 413


def test_the_command_prints_its_address_and_cleans_up(tmp_path):
    command = [sys.executable, "-m", "cobsmith", "studio", "--demo", "--no-browser", "--port", "0"]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            address = process.stdout.readline().strip()
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{32}", address)
            assert "Clockwork Robot" in httpx.get(address, timeout=90, trust_env=False).text
        finally:
            process.terminate()
    assert list(tmp_path.iterdir()) == []


def test_the_command_refuses_what_it_cannot_do(run, launch, tmp_path):
    assert "no such file" in run("studio", tmp_path / "nothing", status=2).output
    assert "not a Creatures game" in run("studio", "--game", tmp_path, status=2).output
    assert "practice games" in run("studio", "--demo", "--game", tmp_path, status=2).output
    assert "cannot be used" in run("studio", "--port", launch().base_url.port, status=2).output


@pytest.mark.skipif(sys.platform == "win32", reason="terminate() allows no tidying up there")
def test_closing_the_studio_keeps_unsaved_work_and_says_where(private_home):
    command = [sys.executable, "-m", "cobsmith", "studio", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            drafts = process.stdout.readline().strip().replace("/?", "/drafts?")
            httpx.post(drafts, json={"name": "Kite", "game": "ds"}, timeout=90, trust_env=False)
        finally:
            process.terminate()
        said = process.stderr.read()
    assert '"Kite" is not saved. It waits under Editor' in said


@pytest.mark.parametrize("address", ["/addons/x?agent=one", "/plans/x", "/no/such/project"])
def test_a_mistyped_address_gives_a_page(launch, address):
    response = launch().get(address)
    assert response.status_code == 404
    assert "There is no such page. Back to the collection" in words(response.text)
