import pytest

from cobsmith.claims.versions import recency
from cobsmith.files.drop_folders import DROPPED_FILES, drop_folder_name, within_drop


@pytest.mark.parametrize(("above", "slash"), [("", "/"), ("/home/me/", "/"), ("C:\\Me\\", "\\")])
@pytest.mark.parametrize(("number", "name"), [(1, "Old v9 123456"), (2, "Old v9 123456 (2)")])
def test_the_folder_of_a_drop_says_nothing_of_a_files_age(above, slash, number, name):
    assert drop_folder_name("Old v9", "123456abcdef", number) == name
    path = above + slash.join([DROPPED_FILES, name, "Toy.agents"])
    assert within_drop(path) == "Toy.agents"


@pytest.mark.parametrize("folder", ["Toy v2", "Toy 200105", "Old facade", "Dropped files/Toy v2"])
def test_a_users_folder_is_no_drop(folder):
    assert within_drop(f"{folder}/toy.agents") is None


def test_a_date_in_a_folders_name_tells_its_age():
    assert recency("Toy 200105/toy.agents") < recency("Toy 200112/toy.agents")
