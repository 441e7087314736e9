import pytest

import cobsmith
from cobsmith.errors import CobsmithError
from cobsmith.files.temporary import JOURNAL_FOLDER
from cobsmith.language.completion import complete
from cobsmith.language.owners import Options
from cobsmith.language.workspace import Workspace
from cobsmith.operations.new import new_object
from cobsmith.profiles.games import Game, Variant
from cobsmith.sourcetext import apply_edits
from tests.support.carets import text_of
from tests.support.rules import sprite
from tests.support.sources import put

NEW = 'new: simp 2 21 40000 "top" 2 0 500\nmvsf 9 9\n'


def opened(folder, files, text=None, **options):
    """A workspace in which the first of `files` is open and checked, and that file."""
    put(folder, files)
    workspace, file = Workspace(Options(**options)), folder / next(iter(files))
    retype(workspace, file, file.read_text("utf-8") if text is None else text)
    return workspace, file


def retype(workspace, file, text):
    workspace.set_text(file, text)
    return list(workspace.refresh())


def marked(workspace, file, rule):
    return [text_of(mark.at) for mark in workspace.marks(file) if mark.finding.rule == rule]


def manifest(game, script="scripts/a.cos"):
    return f'[[agent]]\nname = "Top"\ngame = "{game}"\nscripts = ["{script}"]\n'


@pytest.mark.parametrize(
    ("files", "variant"),
    [
        ({"scripts/a.cos": "inst\n", "cobsmith.toml": manifest("c2")}, Variant.C2),
        ({"scripts/a.cos": "inst\n", "cobsmith.toml": manifest("c3")}, Variant.C3),
        (
            {"old/a.cos": "inst\n", "cobsmith.toml": manifest("c2", "b.cos"), "b.cos": ""},
            Variant.DS,
        ),
        ({"a.cos": '*# C2-Name "Top"\niscr\ninst\nendm\n'}, Variant.C2),
        ({"parts/a.cos": "inst\n", "b.cos": '*# C1-Name "Top"\n*# Link parts/A.cos\n'}, Variant.C1),
        ({"a.cos": "inst\n", "b.cos": '*# C1-Name "Top"\n* not a.cos\n'}, Variant.DS),
        ({"a.cos": "setv var0 1\n"}, Variant.C1),
    ],
)
def test_a_script_has_the_game_of_whatever_builds_it(tmp_path, files, variant):
    workspace, file = opened(tmp_path, files)
    assert workspace.document(file).variant is variant


def test_typing_a_directive_makes_a_source_of_an_empty_file(tmp_path):
    workspace, file = opened(tmp_path, {"a.cos": ""})
    retype(workspace, file, '*# C2-Name "Top"\n*# Attach gone.s16\n')
    assert workspace.document(file).variant is Variant.C2
    assert "gone.s16" in marked(workspace, file, "source-mistake")


def test_a_mistake_in_the_manifest_is_shown_there(tmp_path):
    workspace, _ = opened(tmp_path, {"scripts/a.cos": "inst\n", "cobsmith.toml": "[[agent\n"})
    assert marked(workspace, tmp_path / "cobsmith.toml", "source-mistake")


def test_a_finding_about_a_sprite_is_shown_atop_the_source(tmp_path):
    files = {"a.cos": '*# DS-Name "Top"\n*# Attach top.c16\n' + NEW, "top.c16": sprite()[:-9]}
    workspace, file = opened(tmp_path, files)
    [mark] = [mark for mark in workspace.marks(file) if mark.elsewhere]
    assert (mark.elsewhere.file, mark.at.start) == (str(tmp_path / "top.c16"), 0)


def test_each_line_of_a_repeated_fault_is_marked_but_not_its_cause(tmp_path):
    text = 'scrp 2 21 9 1\ntarg null\npose 1\nendm\nscrp 2 21 9 2\nsnde "a b"\nsnde "a b"\nendm\n'
    workspace, file = opened(tmp_path, {"a.cos": text})
    assert marked(workspace, file, "sound-name") == ['"a b"', '"a b"']
    [null] = [mark for mark in workspace.marks(file) if mark.finding.rule == "null-agent"]
    assert (text_of(null.at), [*map(text_of, null.causes)]) == ("pose", ["targ"])


def test_only_the_addons_that_an_edit_touches_are_checked_again(tmp_path):
    workspace, first = opened(tmp_path, {"a.cos": "inst\n", "b.cos": ""})
    assert retype(workspace, second := tmp_path / "b.cos", "slow\n") == [second]
    assert retype(workspace, first, "slow\n") == [first]


@pytest.mark.parametrize("with_settings", [True, False])
def test_shared_files_count_as_for_check(tmp_path, with_settings):
    files = {"top/a.cos": NEW, "art/top.c16": sprite(1)}
    files |= {"cobsmith-repository.toml": 'search = ["art"]\n'} if with_settings else {}
    workspace, file = opened(tmp_path, files, search=() if with_settings else (tmp_path / "art",))
    assert marked(workspace, file, "sprite-frames")
    offered = complete(workspace.document(file), NEW.index("top"), workspace.scope(file))
    assert [item.label for item in offered.items] == ["top"]


def test_a_change_that_was_cut_short_is_named_and_not_recovered(tmp_path):
    (journal := tmp_path / JOURNAL_FOLDER).mkdir()
    workspace, file = opened(tmp_path, {"a.cos": '*# DS-Name "Top"\n' + NEW})
    [mark] = workspace.marks(file)
    assert "cut short" in mark.finding.message
    with pytest.raises(CobsmithError, match="cut short"):
        workspace.rename(file, file.read_text().index("40000"), "2 21 40001")
    assert journal.exists()


def test_the_fixes_of_a_source_are_those_of_check(tmp_path):
    text = '*# DS-Name "Top"\r\n*# C3-Name\r\ninst\r\nwait 1\r\nslow\r\n'
    workspace, file = opened(tmp_path, {"a.cos": ""}, text)
    [fix] = workspace.actions(file, text.index("wait"), text.index("wait"))
    [edits] = fix.edits.values()
    assert apply_edits(text, edits) == text.replace("wait 1", "")


def test_ignoring_a_warning_silences_it_in_check_too(tmp_path):
    text = 'scrp 2 21 40000 1\n  snde "a b"\nendm\n'
    workspace, file = opened(tmp_path, {"a.cos": text})
    actions = workspace.actions(file, text.index("snde"), text.index("snde"))
    [[edits]] = [action.edits.values() for action in actions if "sound-name" in action.title]
    file.write_text(apply_edits(text, edits))
    assert "sound-name" not in {finding.rule for finding in cobsmith.check(file).findings}


@pytest.mark.parametrize(
    ("text", "name", "refusal"),
    [
        ("gsub |turn\nsubr turn\nretn\nsubr spin\nretn\n", "spin", "already has"),
        ("gsub |turn\nsubr turn\nretn\n", "two words", "is no label"),
        ("gsub |turn\nsubr turn\nretn\n", "a*b", "is no label"),
        ("setv var0 1\ngsub |turn\nendm\nsubr turn\nretn\n", "longer", "four characters"),
        ("enum |2 21 900\nnext\n", "toy", "is not a classifier"),
        ("enum |2 21 900\nnext\n", "4 1 1", "creatures"),
        ("enum |2 21 900\nnext\nscrp 2 21 901 1\nendm\n", "2 21 901", "already uses"),
    ],
)
def test_a_rename_that_would_break_the_script_is_refused(tmp_path, text, name, refusal):
    workspace, file = opened(tmp_path, {"a.cos": text.replace("|", "")})
    with pytest.raises(CobsmithError, match=refusal):
        workspace.rename(file, text.index("|"), name)


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_new_script_in_a_project_knows_the_projects_sprites(tmp_path, is_saved):
    new_object(tmp_path / "kite", Game.DS)
    workspace, file = Workspace(Options()), tmp_path / "kite/scripts/more.cos"
    if is_saved:
        file.touch()
    text = NEW.replace("top", "ki4b") + NEW
    retype(workspace, file, text)
    assert marked(workspace, file, "file-undeclared") == ['"top"']
    found = complete(workspace.document(file), text.index("ki4b"), workspace.scope(file))
    assert [item.label for item in found.items] == ["ki4b"]


@pytest.mark.parametrize("name", ["2 21 40001", " 40001"])
def test_a_classifier_is_renamed_in_a_source_that_needs_shared_files(tmp_path, name):
    text = '*# DS-Name "Top"\n*# Attach top.c16\n' + NEW
    files = {"top/a.cos": text, "art/top.c16": sprite()}
    workspace, file = opened(tmp_path, files, search=(tmp_path / "art",))
    [edits] = workspace.rename(file, text.index("40000"), name).edits.values()
    assert apply_edits(text, edits) == text.replace("40000", "40001")


def test_a_directive_is_completed_with_shared_files(tmp_path):
    text = '*# DS-Name "Top"\n*# Attach to'
    files = {"top/a.cos": text, "art/Images/top.c16": sprite()}
    workspace, file = opened(tmp_path, files, search=(tmp_path / "art",))
    found = complete(workspace.document(file), len(text), workspace.scope(file))
    assert [item.text for item in found.items] == ["top.c16"]


def test_a_cause_in_another_file_is_named_with_that_file(tmp_path):
    source = '*# DS-Name "Top"\n*# Link timer.cos\n' + NEW
    files = {"timer.cos": "scrp 2 21 40000 9\npose 5\nendm\n", "top.cos": source}
    workspace, file = opened(tmp_path, files)
    [mark] = [mark for mark in workspace.marks(file) if mark.finding.rule == "sprite-frames"]
    assert '"new: simp" on line 3 of top.cos' in mark.finding.message


def test_a_question_about_a_closed_file_is_refused(tmp_path):
    workspace, file = opened(tmp_path, {"a.cos": "inst\n"})
    workspace.close(file)
    with pytest.raises(CobsmithError, match="has not opened"):
        workspace.document(file)
