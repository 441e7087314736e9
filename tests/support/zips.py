"""Zips made in memory."""

import io
import zipfile


def zipped(files, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def zipped_unflagged(files, extra=b""):
    """Names are bytes, and are stored as they are, which zipfile would never do."""
    stand_ins = {name: chr(ord("A") + n) + "~" * (len(name) - 1) for n, name in enumerate(files)}
    members = {name: zipfile.ZipInfo(stand_in) for name, stand_in in stand_ins.items()}
    for member in members.values():
        member.extra = extra
    data = zipped({members[name]: content for name, content in files.items()})
    for name, stand_in in stand_ins.items():
        data = data.replace(stand_in.encode(), name)
    return data


def marked(data, *, method=8, flags=0, count=-1):
    """The zip, with `count` members, or all, said to have this method and these flags."""
    first, *entries = data.split(b"PK\x01\x02")
    fields = flags.to_bytes(2, "little") + method.to_bytes(2, "little")
    for index in range(len(entries))[: None if count < 0 else count]:
        entries[index] = entries[index][:4] + fields + entries[index][8:]
    return b"PK\x01\x02".join([first, *entries])
