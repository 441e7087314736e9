"""The scripts and catalogues of a project, where they are odd or very large."""

import pytest

from cobsmith.addon.load.open import open_addon

MANIFEST = '[[agent]]\nname = "Toy"\ngame = "{}"\nscripts = ["toy.cos"]\n'


def built(run, folder, game, script, *flags):
    (folder / "cobsmith.toml").write_text(MANIFEST.format(game))
    (folder / "toy.cos").write_text(script, "utf-8")
    run("build", folder, "-o", folder / "out", *flags)
    return open_addon(folder / "out")


@pytest.mark.parametrize(
    "text",
    [
        "inst\nENDM\nstop\n",
        "pose 1 endm\nstop\n",
        "SCRP 2 6 200 1\n  endm\n",
        ",scrp 2 6 200 1\n",
        "endm\n",
    ],
)
def test_an_odd_script_that_the_first_release_unpacked_stays_one_install_script(
    run, tmp_path, text
):
    [script] = built(run, tmp_path, "c1", text).agents[0].scripts
    assert (script.role, script.text) == ("install", ",".join(map(str.strip, text.splitlines())))


@pytest.mark.parametrize("limit", ["text-bytes=20", "caos-depth=1"])
def test_scripts_over_a_limit_are_still_cut_and_come_back(run, tmp_path, unpacked, limit):
    event = "scrp 2 6 200 1,reps 2,reps 2,pose 1,repe,repe,endm"
    text = f"{event},inst,endm".replace(",", "\n")
    addon = built(run, tmp_path, "c1", text, "--limit", limit)
    assert [script.text for script in addon.agents[0].scripts] == [event, "inst,endm"]
    unpacked(addon.to_bytes(), "toy.cob", "--limit", limit)


def test_a_line_over_the_limit_is_one_script(run, tmp_path):
    line = "scrp 2 6 200 1,endm,pose 1,endm"
    [script] = built(run, tmp_path, "c1", f"{line}\n", "--limit", "text-bytes=20").agents[0].scripts
    assert (script.role, script.text) == ("event", line)


def test_a_comment_may_have_any_character_and_a_string_may_not(run, tmp_path):
    catalogue = tmp_path / "catalogues" / "toy.catalogue"
    catalogue.parent.mkdir()
    catalogue.write_text('# мяч\nTAG "a" * é мяч\n"#é"\n', "utf-8")
    addon = built(run, tmp_path, "ds", "* мяч é\ninst\n")
    assert addon.assets[0].read() == '# ???\nTAG "a" * é ???\n"#é"\n'.encode("cp1252")
    assert addon.agents[0].scripts[0].text == "* ??? é\ninst\n"
    catalogue.write_text('TAG "a"\n"# мяч"\n', "utf-8")
    (tmp_path / "toy.cos").write_text('inst\ninst\nouts "* мяч"\n', "utf-8")
    said = run("build", tmp_path, status=2).stderr
    assert "toy.catalogue:2" in said
    assert "toy.cos:3" in said
