import pytest

from cobsmith.claims.versions import recency
from cobsmith.files.drop_folders import DROPPED_FILES, drop_folder_name, without_drop_folder


@pytest.mark.parametrize("above", ["", f"{DROPPED_FILES}/"])
@pytest.mark.parametrize(("number", "name"), [(1, "Old v9 123456"), (2, "Old v9 123456 (2)")])
def test_the_folder_of_a_drop_says_nothing_of_a_files_age(above, number, name):
    assert drop_folder_name("Old v9", "123456abcdef", number) == name
    assert recency(f"{above}{name}/Toy.agents") == recency("Toy.agents")


def test_another_folder_stays_in_the_path():
    assert without_drop_folder("Toy v2/toy.agents") == "Toy v2/toy.agents"
