"""Seeded mutations of an input: the slips of a disk, an editor and a careless tool."""

import re

WORDS = [
    *(b"\0", b"\xff\xff", b"\xff\xff\xff\x7f", b"\xff\xff\xff\xff", b"\0\0\0\x80", b"\0\0\0\0"),
    *(b'"', b"\\", b"\n", b"\r", b",", b"[", b"*", b"\x1b", b"\x81", b"\xb2", b"\xef\xbb\xbf"),
]
NUMBERS = [b"0", b"-1", b"256", b"65536", b"2147483648", b"1.5", b"9" * 5000]


def overwrite(random, data, at):
    word = random.choice([*WORDS, random.randbytes(1), random.randbytes(1)])
    return data[:at] + word + data[at + len(word) :]


def nudge(random, data, at):
    changed = bytes((byte + random.choice((-2, -1, 1, 2))) % 256 for byte in data[at : at + 1])
    return data[:at] + changed + data[at + 1 :]


def insert(random, data, at):
    return data[:at] + random.choice(WORDS) + data[at:]


def delete(random, data, at):
    return data[:at] + data[at + random.choice((1, 4, 20, len(data))) :]


def repeat(random, data, at):
    piece = data[at : at + random.choice((1, 8, 60))]
    return data[:at] + piece * random.choice((1, 300)) + data[at:]


def replace_word(random, data, at):
    """With another of the input's own words, or with an awkward number."""
    words = re.findall(rb"\w+", data) or NUMBERS
    word = random.choice(random.choice((words, NUMBERS)))
    return data[:at] + re.sub(rb"\b\w+", word, data[at:], count=1)


def mutated(random, data):
    for _ in range(random.choice((1, 1, 2, 4))):
        mutation = random.choice((overwrite, nudge, insert, delete, repeat, replace_word))
        data = mutation(random, data, random.randrange(len(data) + 1))
    return data
