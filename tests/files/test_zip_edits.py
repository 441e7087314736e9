from base64 import b64decode
from io import BytesIO
from zipfile import ZipFile

import pytest

from cobsmith.errors import FormatError
from cobsmith.files.zip_edits import MemberEdit, edited_zip
from cobsmith.limits import DEFAULT_LIMITS
from tests.support.library import zipped

# Made by Info-ZIP: secret.txt has the password "pw", and a.txt has no password.
PARTLY_LOCKED = b64decode(
    "UEsDBAoACQAAAPkin12CidH3EQAAAAUAAAAKAAAAc2VjcmV0LnR4dF/yJ+oBzbVps4Sw767WstDOUEsHCIKJ0fcR"
    "AAAABQAAAFBLAwQKAAAAAAD5Ip9dQ7636AEAAAABAAAABQAAAGEudHh0YVBLAQIeAwoACQAAAPkin12CidH3EQAA"
    "AAUAAAAKAAAAAAAAAAEAAACkgQAAAABzZWNyZXQudHh0UEsBAh4DCgAAAAAA+SKfXUO+t+gBAAAAAQAAAAUAAAAA"
    "AAAAAQAAAKSBSQAAAGEudHh0UEsFBgAAAAACAAIAawAAAG0AAAAAAA=="
)


def edited(data, edits):
    return ZipFile(BytesIO(edited_zip(data, edits, DEFAULT_LIMITS)))


def test_members_are_renamed_replaced_and_removed_at_any_depth():
    inner = zipped({"x/c.txt": "c", "d.txt": "d"})
    edits = {"a.txt": None, "in.zip/x/c.txt": MemberEdit("e.txt", b"e"), "in.zip/d.txt": None}
    outer = edited(zipped({"a.txt": "a", "b.txt": "b", "in.zip": inner}), edits)
    assert (outer.namelist(), outer.read("b.txt")) == (["b.txt", "in.zip"], b"b")
    nested = ZipFile(BytesIO(outer.read("in.zip")))
    assert (nested.namelist(), nested.read("x/e.txt")) == (["x/e.txt"], b"e")


def test_a_member_with_a_password_still_opens():
    assert edited(PARTLY_LOCKED, {"a.txt": None}).read("secret.txt", b"pw") == b"Hello"


@pytest.mark.parametrize(
    ("data", "member", "cause"),
    [
        (zipped({"a.txt": "a"}), "b.txt", "b.txt is not in this zip"),
        (zipped({"a.txt": "a"}), "a.txt/b.txt", "damaged"),
        (zipped({"a.txt": "a", "b.txt": "b"}).replace(b"PK\3\4", b"????"), "a.txt", "damaged"),
    ],
    ids=["absent", "no zip inside", "lost header"],
)
def test_an_edit_that_cannot_be_made_is_refused(data, member, cause):
    with pytest.raises(FormatError, match=cause):
        edited(data, {member: None})
