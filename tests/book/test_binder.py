"""The Binder links follow Binder's scheme of addresses. No test reaches Binder itself."""

from sources import ROOT, binder_link


def test_a_link_names_the_repository_and_a_notebook_in_it():
    address, _, notebook = binder_link("https://github.com/a/b", "setting").partition("lab/tree/")
    assert address == "https://mybinder.org/v2/gh/a/b/HEAD?urlpath="
    assert (ROOT / notebook).is_file()


def test_another_server_is_one_part_of_the_path():
    link = binder_link("https://git.example.org/a/b", "setting")
    assert link.startswith(
        "https://mybinder.org/v2/git/https%3A%2F%2Fgit.example.org%2Fa%2Fb/HEAD?"
    )
