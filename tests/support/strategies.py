"""Generated records, with every oddity that the formats can hold."""

from dataclasses import replace

from hypothesis import strategies as st

from cobsmith import codepage
from cobsmith.formats import cob1, cob2
from cobsmith.formats.compression import Compression
from cobsmith.formats.fields import RawDate, Thumbnail
from cobsmith.formats.pray import TAG_IDS, Block, PrayFile
from cobsmith.formats.tags import TagLists, write_tags

U8, U16, U32 = (st.integers(0, 2**bits - 1) for bits in (8, 16, 32))
I32 = st.integers(-(2**31), 2**31 - 1)
stray = st.binary(max_size=5)


def _joined(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=8).map("".join)


texts = st.one_of(
    st.binary(max_size=20).map(codepage.decode),
    st.text(max_size=6).map(lambda text: codepage.decode(text.encode())),
    _joined("a", " ", "\r\n", "\n", "\r", '"', "\\", "'''", '"""', "\0", "ï»¿", "ÿþ", "derive"),
)
terminated = texts.map(lambda text: text.replace("\0", ""))
file_names = terminated | _joined("a", "A", ".", " ", "/", ".wav", ".c16", ".png", "con", "~2")
classic_scripts = terminated | _joined(
    *(
        "scrp 2 6 1 1",
        "inst",
        "endm",
        "iscr",
        "rscr",
        "anim[1]",
        "dde: puts [a, *b]",
        "doif 1 eq 1",
    ),
    *(",", ",", ",", " ", "*", "\n"),
)
tag_names = texts | st.sampled_from(
    [
        *("Agent Type", "Agent Description", "Remove script", "Script Count", "Script 1"),
        *("Script 2", "Dependency Count", "Dependency 1", "Dependency 2", "Dependency Category 1"),
        *("Agent Animation File", "Agent Animation Gallery", "Agent Animation String"),
    ]
)
tag_lists = st.builds(
    TagLists,
    st.lists(st.tuples(tag_names, I32 | st.integers(0, 2)), max_size=6),
    st.lists(st.tuples(tag_names, texts | file_names), max_size=8),
    stray,
)


@st.composite
def blocks(draw):
    block_id = draw(st.sampled_from(["DSAG", "AGNT", "EGGS", "MESG", "FILE", "FILE", "odd!"]))
    tagged = tag_lists.map(write_tags)
    content = draw(tagged if block_id in TAG_IDS else st.binary(max_size=30) | tagged)
    level = draw(st.sampled_from(Compression))
    block = Block.create(block_id, draw(file_names), content, level)
    return replace(
        block,
        flags=block.flags | draw(st.sampled_from([0, 0, 0x100])),
        after_name=b"\0" + draw(stray).rstrip(b"\0"),
    )


def thumbnails(pixel_size):
    def of(width, height):
        size = width * height * pixel_size
        return st.binary(min_size=size, max_size=size).map(lambda p: Thumbnail(width, height, p))

    return st.tuples(st.integers(0, 3), st.integers(0, 3)).flatmap(lambda size: of(*size))


pray_files = st.builds(PrayFile, st.lists(blocks(), max_size=4), stray)

cob1_records = st.builds(
    cob1.Cob1Record,
    name=texts,
    description=texts | st.sampled_from([254, 255, 65533, 65534]).map(lambda size: "x" * size),
    quantity=U16,
    expiry=st.builds(RawDate, I32, I32, I32),
    installs_used=U16,
    sprinkle=U16,
    event_scripts=st.lists(classic_scripts, max_size=3),
    install_scripts=st.lists(classic_scripts, max_size=2),
    picture=thumbnails(1),
    second_width=st.none() | st.integers(4, 9),
    wide_lengths=st.sampled_from([{}, {"name": 2}, {"name": 4}]),
)
cob1_files = st.builds(cob1.Cob1File, st.lists(cob1_records, min_size=1, max_size=3), stray)

_dates = st.builds(RawDate, U16, U8, U8)
cob2_chunks = st.one_of(
    st.builds(
        cob2.AgentChunk,
        *(terminated, terminated, U16, U32, U32, _dates, classic_scripts, classic_scripts),
        st.lists(classic_scripts, max_size=3),
        st.lists(st.builds(cob2.ChunkDependency, U16, file_names), max_size=3),
        thumbnails(2),
        st.binary(min_size=12, max_size=12),
        stray,
    ),
    st.builds(cob2.FileChunk, file_names, U16, st.binary(max_size=20), U32, stray),
    st.builds(cob2.AuthorChunk, *[terminated] * 4, _dates, U8, U8, stray),
    st.builds(cob2.UnknownChunk, st.sampled_from(["xtra", "a/\0:"]), st.binary(max_size=9)),
)
cob2_files = st.builds(cob2.Cob2File, st.lists(cob2_chunks, max_size=4), stray)
