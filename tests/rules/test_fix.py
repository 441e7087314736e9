"""`check --fix`: it mends what it says, keeps the original, and touches nothing else."""

import json
import shutil
import zipfile

import pytest

from cobsmith.addon.load.open import open_addon
from cobsmith.operations.check.check import check
from cobsmith.operations.check.fix import fix
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.rules import cos, remover, spr, sprite, toy

KILL = "enum 2 21 200 kill targ next"
COB_KILL = "inst,enum 2 21 200,kill targ,next,endm"
SOUND = {"files": {"ding.wav": b"RIFF"}}

# What is spoilt, and what else the sound add-on has.
SPOILT = {
    "count too low": ({"tags": {"Dependency Count": 1}}, SOUND),
    "count too high": ({"tags": {"Dependency Count": 3}}, {}),
    "wrong category": ({"tags": {"Dependency Category 1": 1}}, {}),
    "no category": ({"tags": {"Dependency Category 1": None}}, {}),
    "no Agent Type": ({"tags": {"Agent Type": None}}, {}),
    "misspelt tag": ({"remove": None, "tags": {"Remove Script": remover()}}, {}),
    "no scrx": ({"remove": KILL}, {}),
    "scrp for scrx": ({"remove": f"{KILL} scrp 2 21 200 1"}, {}),
    "no scrx in C1": ({"remove": COB_KILL}, {"game": "c1"}),
    "no scrx in C2": ({"remove": COB_KILL}, {"game": "c2"}),
    "comment": ({"body": "pose 1 * up\npose 0"}, {"body": "* up\npose 1\npose 0"}),
}
each_fault = pytest.mark.parametrize(("spoilt", "sound"), SPOILT.values(), ids=SPOILT)


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def saved(folder, addon):
    folder.mkdir()
    return addon.save(folder / addon.file_name)[0]


@each_fault
def test_a_compiled_file_becomes_the_sound_one(run, tmp_path, spoilt, sound):
    path = saved(tmp_path / "spoilt", toy(**sound | spoilt))
    expected = contents(saved(tmp_path / "sound", toy(**sound)).parent)
    before = contents(path.parent)

    output = run("check", path.parent, "--fix").stdout

    backups = {n.with_name(f"{n.name}.bak"): old for n, old in before.items() if old != expected[n]}
    assert contents(path.parent) == expected | backups
    assert len(backups) == 1
    assert "\n  +" in output
    assert fix([path]).files == []


@each_fault
def test_a_project_is_fixed_with_its_comments_kept(run, tmp_path, spoilt, sound):
    project = tmp_path / "project"
    run("unpack", saved(tmp_path / "spoilt", toy(**sound | spoilt)), "-o", project)
    manifest = project / "cobsmith.toml"
    manifest.write_text(manifest.read_text().replace("[[agent]]", "# Mine.\n[[agent]]  # Too."))

    result = fix([project])

    assert (len(result.files), result.warnings) == (1, [])
    assert [found for found in check(project).findings if found.severity != "note"] == []
    assert "# Mine.\n[[agent]]  # Too." in manifest.read_text()


def test_a_c2_category(tmp_path):
    addon = toy(game="c2")
    addon.agents[0].set_dependencies([("toyy.s16", 1)])
    path = saved(tmp_path / "spoilt", addon)
    fix([path])
    assert path.read_bytes() == toy(game="c2").to_bytes()


def test_one_repair_can_uncover_the_next(tmp_path):
    path = saved(tmp_path / "spoilt", toy(remove=None, tags={"Remove Script": KILL}))
    fix([path])
    assert path.read_bytes() == toy().to_bytes()


PRAY_SOURCE = """\
"en-GB"
group DSAG "toy" # The café toy
\t{type}"Dependency Count" {count} # Count them.
\t"Dependency 1" "toyy.c16"
\t"Dependency Category 1" 2
\t"Script Count" 1
\t"Script 1" @ "toy.cos"
\t"Remove script" "{remover}"
\t"Agent {description}" "A toy"
inline FILE "toyy.c16" "toyy.c16"
"""


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_pray_source(tmp_path, encoding, newline):
    def write(folder, body, **values):
        folder.mkdir()
        (folder / "toy.txt").write_text(PRAY_SOURCE.format(**values), encoding, newline=newline)
        (folder / "toy.cos").write_text(cos(body=body), newline=newline)
        (folder / "toyy.c16").write_bytes(sprite())
        return folder

    spoilt = write(
        tmp_path / "spoilt", "\tpose 1 * up\n\tpose 0",
        type="", count=0, remover=KILL, description="description",
    )  # fmt: skip
    sound = write(
        tmp_path / "sound", "\t* up\n\tpose 1\n\tpose 0",
        type='"Agent Type" 0\n\t', count=1, remover=remover(), description="Description",
    )  # fmt: skip
    assert fix([spoilt]).warnings == []
    assert contents(sound).items() <= contents(spoilt).items()


@pytest.mark.parametrize(
    ("head", "code"),
    [
        ('*# DS-Name "toy"\n*# C3-Name "toy C3"\n*# Attach toyy.c16\n', cos()),
        ("", cos()),
        (
            '*# C1-Name "toy"\n*# COB-File toy.cob\n',
            "iscr\nnew: simp toyy 2 0 500 0\nsetv clas 34981888\nendm\n"
            "scrp 2 21 200 1\npose 1\nendm\n",
        ),
    ],
    ids=["CAOS2Pray", "loose", "CAOS2Cob"],
)
def test_a_remove_section_in_a_script_file(tmp_path, head, code):
    path = tmp_path / "toy.cos"
    text = f"{head}{code}rscr\n* Tidy up.\nenum 2 21 200\n\tkill targ\nnext\n"
    path.write_text(text + "endm\n")
    (tmp_path / "toyy.c16").write_bytes(sprite())
    (tmp_path / "toyy.spr").write_bytes(spr())
    assert fix([path]).warnings == []
    assert path.read_text() == text + "scrx 2 21 200 1\nendm\n"


@pytest.mark.parametrize(
    "changes",
    [
        {"remove": f"gsub tidy stop subr tidy {KILL} retn"},
        {"remove": "inst"},
        {"tags": {"Dependency 2": "gone.wav", "Dependency Category 2": 1}},
        {"script": "* cobsmith: ignore remover-incomplete\n" + cos(), "remove": KILL},
    ],
    ids=["the end is never reached", "objects stay", "the file is nowhere", "ignored"],
)
def test_what_is_not_safe_is_left(tmp_path, changes):
    path = saved(tmp_path / "spoilt", toy(**changes))
    assert fix([path]).files == []
    assert not any(found.fixable for found in check(path).findings)


def test_only_selected_rules_are_fixed(run, tmp_path):
    path = saved(tmp_path / "spoilt", toy(remove=KILL, tags={"Agent Type": None}))
    report = json.loads(run("check", path, "--fix", "--select", "tag-missing", "--json").stdout)
    assert path.read_bytes() == toy(remove=KILL).to_bytes()
    assert report["fixed"]["backups"] == [f"{path}.bak"]


def test_a_zip_is_left_alone(run, tmp_path):
    with zipfile.ZipFile(tmp_path / "toy.zip", "w") as archive:
        archive.writestr("toy.agents", toy(remove=KILL).to_bytes())
    before = contents(tmp_path)
    result = run("check", tmp_path, "--fix")
    assert "unzip it first" in result.stderr
    assert "[fixable]" not in result.stdout
    assert contents(tmp_path) == before


@needs_corpus
def test_fixing_real_addons_changes_only_their_tags(tmp_path):
    shutil.copy(CORPUS / "cob" / "silky tailed fish.cob", tmp_path)
    for name in ("rubber_ball.agents", "gb_betaship.agent", "frisky fruit/frisky fruit.agents"):
        shutil.copy(CORPUS / "pray" / name, tmp_path)
    result = fix([tmp_path])
    assert len(result.files) == 4
    assert not any(found.fixable for found in check(result.files).findings)
    for new, old in zip(
        map(open_addon, result.files), map(open_addon, result.backups), strict=True
    ):
        assert [a.read() for a in new.assets] == [a.read() for a in old.assets]
        assert [s.text for a in new.agents for s in a.scripts] == [
            s.text for a in old.agents for s in a.scripts
        ]


def test_one_run_mends_what_a_repair_uncovers_in_a_source(tmp_path):
    tags = '"Agent Type" 0\n"Dependency Count" 0\n"Script Count" 1\n"Script 1" @ "toy.cos"\n'
    text = f'"en-GB"\ngroup DSAG "toy"\n{tags}"Remove Script" "{KILL}"\n'
    source = tmp_path / "toy.txt"
    source.write_text(text)
    (tmp_path / "toy.cos").write_text(cos())
    fixed = fix([source])
    assert f'"Remove script" "{remover()}"' in source.read_text()
    assert fixed.files == [source]
    assert fixed.backups == list(tmp_path.glob("*.bak"))
    assert fixed.backups[0].read_text() == text
