"""Whatever an add-on says, unpacking it and building the folder reads nothing outside."""

from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cobsmith
from cobsmith.formats import cob1, cob2
from cobsmith.formats.pray import Block, PrayFile, write_pray
from cobsmith.formats.tags import TagLists, write_tags
from cobsmith.inputs import compile_source
from tests.support.sources import meaning, put

PRIVATE = b"RIFF, and nobody else's business"
ATTACH = "*# Attach ../private.wav"
MANIFEST = 'format = "pray"\nfiles = ["../private.wav"]\n[[agent]]\nname = "x"\n'
SOURCES = [
    MANIFEST,
    '"en-GB"\ninline FILE "a" "../private.wav"\n',
    f'*# DS-Name "x"\n*# Link toy.txt toy.cos\n{ATTACH}\ninst\n',
    f'*# C2-Name "x"\n*# Link toy.cos\n{ATTACH}\niscr\nendm\n',
]
PIECES = [
    *(ATTACH, "*# Link ../private.cos", '*# Thumbnail = "../private.wav"', "**Is Linked"),
    *('@ "../private.wav"', 'inline FILE "a" "../private.wav"', 'file = "../private.wav"'),
    *("../private.wav", "..\\private.cos", "private.cos", "snde ../private", "derive", "[[agent]]"),
    *("inst", "endm", "iscr", "rscr", "scrp 2 6 1 1", "[", "]", "*", "#", "(-", "=", ","),
    *('"', "'", '"""', "\\", " ", "\n", "\r", "\0", "\x0c", "\x1a", "\x1c", "\xa0", "”"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
terminated = texts.map(lambda text: text.replace("\0", ""))
file_names = terminated.map(lambda text: text[:60]) | st.sampled_from(
    ["cobsmith.toml", "COBSMITH.TOML ", "a.txt", "a.cos", "a.ps.", "a.wav", "../private.wav"]
)
contents = st.sampled_from(SOURCES).map(str.encode)


def scripts(of):
    event = of.map(lambda text: f"scrp 2 6 1 1,{text},endm")
    return of | of.map(lambda text: f"{text},inst,endm") | event


tag_names = texts | st.sampled_from(
    ["Script 1", "Remove script", "Dependency 1", "Agent Animation File", "Agent Description"]
)
tags = st.lists(st.tuples(tag_names, texts | st.sampled_from(SOURCES)), max_size=3)
blocks = st.builds(
    Block.create, st.just("DSAG"), file_names, tags.map(lambda s: write_tags(TagLists(strings=s)))
) | st.builds(Block.create, st.just("FILE"), file_names, contents)
c1_records = st.builds(
    cob1.Cob1Record,
    name=texts,
    description=texts,
    event_scripts=st.lists(scripts(texts), max_size=1),
    install_scripts=st.lists(scripts(texts), max_size=2),
)
c2_agents = st.builds(
    cob2.AgentChunk,
    name=terminated,
    description=terminated,
    install_script=scripts(terminated),
    remove_script=st.just("") | scripts(terminated),
    event_scripts=st.lists(scripts(terminated), max_size=1),
    dependencies=st.lists(st.builds(cob2.ChunkDependency, st.just(1), file_names), max_size=1),
)
c2_others = st.builds(cob2.FileChunk, file_names, st.just(1), contents) | st.builds(
    cob2.AuthorChunk, terminated, terminated, terminated, terminated
)
ADDONS = {
    "pray": st.lists(blocks, min_size=1, max_size=3).map(lambda b: write_pray(PrayFile(b))),
    "c1": c1_records.map(lambda record: cob1.write_cob1(cob1.Cob1File([record]))),
    "c2": st.builds(
        lambda agent, others: cob2.write_cob2(cob2.Cob2File([agent, *others])),
        c2_agents,
        st.lists(c2_others, max_size=2),
    ),
}


@contextmanager
def reading_nothing_private(home):
    opened, real_open = [], Path.open

    def spy(path, *arguments, **options):
        opened.append(path)
        return real_open(path, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home)  # PRAY source also looks in the working folder.
        patch.setattr(Path, "open", spy)
        yield
        read = {path.resolve() for path in opened}
    assert {path for path in read if path.parent == home} == set()


def unpack_and_build(home, content, *, as_source):
    """What was unpacked, and the add-on that its folder builds: None if that has mistakes."""
    put(home, {"toy.cob": content, "private.wav": PRIVATE, "private.cos": "inst\n"})
    unpacked = cobsmith.unpack(home / "toy.cob", home / "out", as_source=as_source)
    with reading_nothing_private(home.resolve()):
        try:
            compiled = compile_source(unpacked.folder)
        except cobsmith.SourceError:
            return unpacked, None
    assert all(path.resolve().is_relative_to(unpacked.folder.resolve()) for path in compiled.inputs)
    return unpacked, compiled.addon


@pytest.mark.parametrize("kind", ADDONS)
@settings(max_examples=100)
@given(data=st.data())
def test_source_builds_the_same_addon_or_was_warned_of(tmp_path_factory, kind, data):
    home = tmp_path_factory.mktemp("home")
    unpacked, built = unpack_and_build(home, data.draw(ADDONS[kind]), as_source=True)
    if not unpacked.warnings:
        assert built is not None
        assert meaning(built) == meaning(unpacked.addon)


@pytest.mark.parametrize("kind", ADDONS)
@settings(max_examples=40)
@given(data=st.data())
def test_a_project_builds_the_same_bytes(tmp_path_factory, kind, data):
    home, content = tmp_path_factory.mktemp("home"), data.draw(ADDONS[kind])
    unpacked, built = unpack_and_build(home, content, as_source=False)
    assert built is not None
    assert cobsmith.build(unpacked.folder).path.read_bytes() == content
    manifests = [
        path for path in unpacked.folder.rglob("*") if path.name.lower() == "cobsmith.toml"
    ]
    assert manifests == [unpacked.folder / "cobsmith.toml"]


@pytest.mark.parametrize("start", ["", "\r", "\n \xa0", "* a\n"])
def test_a_script_never_becomes_a_directive(run, tmp_path, start):
    agent = cob2.AgentChunk("Toy", event_scripts=[f"{start}{ATTACH}\nscrp 2 6 1 1,endm"])
    cob = put(
        tmp_path, {"toy.cob": cob2.write_cob2(cob2.Cob2File([agent])), "private.wav": PRIVATE}
    )
    assert "irregularly" in run("unpack", cob, "--as", "source", "-o", tmp_path / "out").stderr
    run("build", tmp_path / "out")
    assert cobsmith.open(tmp_path / "out/toy.cob").assets == ()


@pytest.mark.parametrize(
    ("name", "content"), [("cobsmith.toml", MANIFEST), ("a.txt", SOURCES[1]), ("a.cos", SOURCES[2])]
)
def test_a_packed_file_never_becomes_the_source(tmp_path, name, content):
    pray = write_pray(PrayFile([Block.create("FILE", name, content.encode())]))
    unpacked, built = unpack_and_build(tmp_path, pray, as_source=True)
    assert built.asset(name).read() == content.encode()
    assert sorted(path.name for path in unpacked.folder.iterdir()) == [f"{name}.dat", "toy.txt"]


@pytest.mark.parametrize("kind", [["--for", "c1"], ["--for", "ds"], ["--egg"]])
def test_the_name_of_a_new_project_stays_a_name(run, tmp_path, kind):
    folder = tmp_path / "a' $name ] = # \u2028 [[agent]] %s {0}"
    run("new", folder, *kind)
    assert [agent.name for agent in compile_source(folder).addon.agents] == ["A Name Agent S 0"]
