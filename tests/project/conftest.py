import pytest


@pytest.fixture
def unpacked(run, tmp_path):
    """Unpack some bytes, check that they build again exactly, and give the project."""

    def unpack(data, name="top.agents", *flags):
        (tmp_path / name).write_bytes(data)
        project = tmp_path / "work" / "project"
        run("unpack", tmp_path / name, "-o", project, *flags)
        run("build", project, "-o", tmp_path / "again" / name)
        assert (tmp_path / "again" / name).read_bytes() == data
        return project

    return unpack


@pytest.fixture
def rebuilt(run, tmp_path):
    def build(project):
        run("build", project, "-o", tmp_path / "rebuilt" / "out")
        return (tmp_path / "rebuilt" / "out").read_bytes()

    return build
