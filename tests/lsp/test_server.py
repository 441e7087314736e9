"""The real server, over its pipes."""

import pytest

import cobsmith
from cobsmith.operations.format.script import format_text
from tests.support.lsp_client import (
    PATIENCE,
    Editor,
    RefusedError,
    covered,
    edited,
    framed,
    position,
    start_server,
)
from tests.support.rules import sprite
from tests.support.sources import put

SCRIPT = (
    "* Déjà vu 🐣\n"
    'new: simp 2 21 40000 "top" 2 0 500\n'
    "attr 195\n"
    "mvsf 100 100\n"
    "scrp 2 21 40000 1\n"
    'outs "é🐣" gsub spin\n'
    'sets va00 read "Top" 0\n'
    "mesg writ ownr 1000\n"
    "stop\n"
    "subr spin\n"
    "retn\n"
    "endm\n"
).replace("\n", "\r\n")
MANIFEST = '[[agent]]\nname = "Top"\ngame = "ds"\nscripts = ["scripts/a.cos", "scripts/b.cos"]\n'
CATALOGUE = '# é\r\nTAG "Top"\r\n"*Spins*"\r\nTAG "Agent Help 2 21 40000"\r\n"Top"\r\n"A top."\r\n'
WHOLE = {"start": {"line": 0, "character": 0}, "end": {"line": 999, "character": 0}}
FORMATTING = {"tabSize": 2, "insertSpaces": True}


@pytest.fixture(scope="module")
def running():
    with Editor(capabilities={"textDocument": {"hover": {"contentFormat": ["markdown"]}}}) as each:
        yield each


@pytest.fixture
def editor(running):
    yield running
    for file in list(running.texts):
        running.close(file)
    running.inbox.clear()


@pytest.fixture
def loose(editor, tmp_path):
    put(tmp_path, {"my café #1/top.c16": sprite(), "my café #1/top.cos": ""})
    editor.open(file := tmp_path / "my café #1" / "top.cos", SCRIPT)
    editor.findings(file)
    return file


@pytest.fixture
def project(editor, tmp_path):
    """Its first script, which is open."""
    files = {
        "cobsmith.toml": MANIFEST,
        "scripts/a.cos": SCRIPT.replace("é🐣", "é").encode(),
        "scripts/b.cos": "scrp 2 21 40000 1000\npose 1\nendm\n",
        "sprites/top.c16": sprite(),
        "catalogues/top.catalogue": CATALOGUE.encode(),
    }
    put(tmp_path, files)
    editor.open(file := tmp_path / "scripts" / "a.cos")
    editor.findings(file)
    return file


def having(rule):
    return lambda found: any(each["code"] == rule for each in found)


def snapshot(folder):
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in folder.rglob("*")
    }


def test_a_finding_in_unsaved_text_is_placed_after_an_emoji(editor, loose):
    editor.type(loose, text := SCRIPT.replace("gsub spin", "gsub span"))
    [found] = [each for each in editor.findings(loose) if "span" in each["message"]]
    assert covered(text, found["range"]) == "span"
    assert (found["code"], found["severity"]) == ("caos-syntax", 1)
    assert found["message"].endswith('did you mean "spin"?')


def test_the_findings_are_those_of_check_once_the_text_is_saved(editor, project, tmp_path):
    text = editor.texts[project].replace("stop", "pose 7\r\ntarg null\r\nkill targ")
    editor.type(project, text)
    shown = editor.findings(project)
    project.write_bytes(text.encode())
    expected = {
        (finding.rule, finding.message, finding.locations[0].line - 1)
        for finding in cobsmith.check(tmp_path).findings
        if finding.locations[0].file == str(project)
    }
    assert {"null-agent", "sprite-frames"} <= {rule for rule, _, _ in expected}
    assert expected == {
        (each["code"], each["message"].split("\n")[0], each["range"]["start"]["line"])
        for each in shown
    }


def test_an_edit_changes_the_findings_in_the_addons_other_files(editor, project):
    other = project.with_name("b.cos")
    editor.type(project, editor.texts[project].replace("mesg writ ownr 1000", "inst"))
    editor.findings(other, until=having("script-never-runs"))
    editor.close(project)
    assert editor.findings(other) == []


def test_a_file_that_appears_on_disk_clears_its_finding(editor, tmp_path):
    put(tmp_path, {"a.cos": '*# DS-Name "Top"\n*# Attach top.c16\n'})
    editor.open(file := tmp_path / "a.cos")
    [missing] = editor.findings(file)
    assert covered(editor.texts[file], missing["range"]) == "top.c16"
    put(tmp_path, {"top.c16": sprite()})
    change = {"uri": (tmp_path / "top.c16").as_uri(), "type": 1}
    editor.notify("workspace/didChangeWatchedFiles", changes=[change])
    assert not having("source-mistake")(editor.findings(file))


def test_a_remedy_says_how_to_follow_it_from_an_editor(editor, tmp_path):
    (file := tmp_path / "far.cos").write_text('*# DS-Name "Far"\n*# Attach qwxq.c16\n')
    editor.open(file)
    [finding] = editor.findings(file, having("source-mistake"))
    assert finding["message"].endswith("shared files in cobsmith-repository.toml")


def test_a_fix_is_an_edit_that_keeps_the_line_ends(editor, loose):
    editor.type(loose, text := SCRIPT.replace("gsub spin", "gsub spin * à"))
    [found] = [f for f in editor.findings(loose) if f["code"] == "comment-swallows-code"]
    actions = editor.ask("codeAction", loose, range=found["range"], context={"diagnostics": []})
    assert actions[0]["title"] == "Move the comment to a line of its own"
    fixed = edited(text, actions[0]["edit"]["changes"][loose.as_uri()])
    assert fixed == SCRIPT.replace("outs", "* à\r\nouts")


def test_completion_replaces_the_half_typed_word(editor, loose):
    editor.type(loose, text := SCRIPT.replace("gsub spin", "gsub sp"))
    [item] = editor.ask("completion", loose, "gsub sp")["items"]
    assert edited(text, [item["textEdit"]]) == SCRIPT


def test_a_space_brings_up_only_what_is_particular_to_the_argument(editor, project):
    context = {"triggerKind": 2, "triggerCharacter": " "}
    found = editor.ask("completion", project, "40000 ", context=context)
    assert [item["label"] for item in found["items"]] == ["top"]


def test_hover_keeps_a_catalogues_text_from_becoming_markup(editor, project):
    found = editor.ask("hover", project, '"To')
    assert covered(editor.texts[project], found["range"]) == '"Top"'
    assert found["contents"]["value"].endswith(r'0: "\*Spins\*"')


def test_signature_help_marks_the_parameter(editor, loose):
    found = editor.ask("signatureHelp", loose, "40000 ")
    [signature] = found["signatures"]
    start, end = signature["parameters"][found["activeParameter"]]["label"]
    assert signature["label"][start:end] == "sprite:string"


def test_definitions_and_references_lead_to_other_files(editor, project, tmp_path):
    [script] = editor.ask("definition", project, "ownr 10")
    assert (script["uri"], script["range"]["start"]["line"]) == (
        project.with_name("b.cos").as_uri(),
        0,
    )
    [tag] = editor.ask("definition", project, '"To')
    assert tag["uri"] == (tmp_path / "catalogues" / "top.catalogue").as_uri()
    assert covered(CATALOGUE, tag["range"]) == "Top"
    uses = editor.ask("references", project, "simp 2", context={"includeDeclaration": False})
    assert [use["uri"][-5:] for use in uses] == ["a.cos", "b.cos"]


def test_a_label_is_renamed(editor, loose):
    assert editor.ask("prepareRename", loose, "gsub sp")["placeholder"] == "spin"
    changes = editor.ask("rename", loose, "gsub sp", newName="whirl")["changes"]
    assert edited(SCRIPT, changes[loose.as_uri()]) == SCRIPT.replace("spin", "whirl")
    with pytest.raises(RefusedError, match="only a label or a classifier"):
        editor.ask("prepareRename", loose, "att")


def test_renaming_a_classifier_reaches_every_file_and_writes_to_none(editor, project, tmp_path):
    before = snapshot(tmp_path)
    editor.type(project, text := "* unsaved\r\n" + editor.texts[project])
    changes = editor.ask("rename", project, "scrp 2", newName="2 21 41234")["changes"]
    editor.ask("formatting", project, options=FORMATTING)
    editor.notify("textDocument/didSave", textDocument={"uri": project.as_uri()})
    editor.findings(project)
    catalogue = tmp_path / "catalogues" / "top.catalogue"
    assert len(changes) == 3
    for file, old in ((project, text), (catalogue, CATALOGUE)):
        assert edited(old, changes[file.as_uri()]) == old.replace("40000", "41234")
    assert snapshot(tmp_path) == before


def test_the_outline_hints_and_colours(editor, loose):
    install, event = editor.ask("documentSymbol", loose)
    assert (install["name"], event["detail"]) == ("install script", "activate 1")
    assert covered(SCRIPT, event["children"][0]["range"]) == "subr spin\r\nretn"

    hints = {
        hint["label"]: hint["position"] for hint in editor.ask("inlayHint", loose, range=WHOLE)
    }
    assert hints["sprite:"] == position(SCRIPT, SCRIPT.index('"top"'))

    kinds = editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
    data, line, column, words = editor.ask("semanticTokens/full", loose)["data"], 0, 0, []
    for down, across, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
        line, column = line + down, across + (0 if down else column)
        start, end = ({"line": line, "character": each} for each in (column, column + length))
        words.append((covered(SCRIPT, {"start": start, "end": end}), kinds[kind]))
    assert " ".join(word for word, _ in words) == " ".join(SCRIPT.split())
    assert {('"é🐣"', "string"), ("gsub", "keyword"), ("spin", "method")} <= set(words)


def test_formatting_is_that_of_the_command(editor, project):
    text = editor.texts[project]
    formatted = edited(text, editor.ask("formatting", project, options=FORMATTING))
    assert "\r\n  stop\r\n" in formatted
    assert formatted == format_text(text)
    editor.type(project, text + "doif")
    with pytest.raises(RefusedError, match="doif"):
        editor.ask("formatting", project, options=FORMATTING)


def test_every_request_is_answered_while_a_script_is_half_typed(editor, loose):
    for length in range(0, len(SCRIPT), 7):
        editor.type(loose, text := SCRIPT[:length])
        for method in ("completion", "hover", "signatureHelp", "definition"):
            editor.ask(method, loose, text)
        for method in ("documentSymbol", "semanticTokens/full"):
            editor.ask(method, loose)
    editor.type(loose, "pose 1\r\nlast")
    editor.findings(loose, until=lambda found: any('"last"' in f["message"] for f in found))
    assert not [each for each in editor.inbox if each["method"] == "window/showMessage"]


def test_a_text_that_was_never_saved_is_checked_for_the_game_that_it_suits(editor):
    editor.open(file := "untitled:Untitled-1", "inst,setv var0 1,gsub nope,endm")
    [found] = editor.findings(file)
    assert covered(editor.texts[file], found["range"]) == "nope"
    assert "var0" in [item["label"] for item in editor.ask("completion", file, "setv ")["items"]]


def test_columns_count_bytes_if_the_editor_asks_and_loose_scripts_take_the_named_game():
    with Editor("--for", "c3", capabilities={"general": {"positionEncodings": ["utf-8"]}}) as each:
        each.open("untitled:1", 'outs "é🐣" call 1 0 0\n')
        [found] = [f for f in each.findings("untitled:1") if f["code"] == "wrong-game"]
        assert found["range"]["start"]["character"] == len('outs "é🐣" '.encode())
        each.send(b"Content-Length: 3\r\n\r\n{{{")
        each.request("shutdown")
        each.notify("exit")
        assert each.process.wait(PATIENCE) == 0


START = framed(id=1, method="initialize", params={"processId": None, "capabilities": {}})


def test_it_ends_quietly_when_its_input_is_closed_during_a_check():
    document = {"uri": "untitled:1", "languageId": "caos", "version": 0, "text": SCRIPT * 300}
    opening = framed(method="textDocument/didOpen", params={"textDocument": document})
    with start_server() as server:
        _, errors = server.communicate(START + opening, timeout=PATIENCE)
    assert (server.returncode, errors) == (0, b"")


def test_it_ends_quietly_when_its_output_is_closed():
    with start_server() as server:
        server.stdout.close()
        server.stdin.write(START)
        server.stdin.flush()
        assert (server.wait(PATIENCE), server.stderr.read()) == (0, b"")
