"""The files that a model names are found inside its folder, and nothing outside is touched."""

import os
from pathlib import Path
from unicodedata import normalize

import pytest
from shape_style.cli.files.source import Source


def found(name, *files, opened=None):
    for each in files:
        Path(each).parent.mkdir(parents=True, exist_ok=True)
        Path(each).write_text(each, encoding="utf-8")
    path = Source(Path("model.obj"), set() if opened is None else opened).find_texture(name)
    return path and path.read_text("utf-8")


@pytest.mark.parametrize(
    ("written", "actual"),
    [
        ("Maps\\Oak.PNG", "maps/oak.png"),
        (normalize("NFC", "Dąb/Żuk.png"), normalize("NFD", "dąb/żuk.png")),
        (normalize("NFD", "chêne.png"), normalize("NFC", "CHÊNE.png")),
        ("D:\\Old\\Project\\maps\\oak.png", "maps/oak.png"),
        ("\\\\server\\share\\oak.png", "oak.png"),
        ("file:///home/ann/oak.png", "images/wood/oak.png"),
        ("old/oak.png", "new/oak.png"),
        ("C:\\Project\\Textures\\Oak.png", "../textures/oak.png"),
        ("дуб_2.png".encode("cp1251").decode(errors="surrogateescape"), "дуб_2.png"),
    ],
    ids=ascii,
)
def test_a_texture_is_found_however_it_is_spelled(written, actual):
    assert found(written, actual, "other.png") == actual


def test_the_longest_end_of_a_stale_path_wins():
    assert found("C:/old/b/oak.png", "oak.png", "a/oak.png", "b/oak.png") == "b/oak.png"


def test_two_namesakes_are_not_guessed_between():
    assert found("oak.png", "a/oak.png", "b/oak.png") is None


@pytest.mark.parametrize(
    "name",
    [
        "../secret.png",
        "maps/../../secret.png",
        "{parent}/secret.png",
        "//server/share/secret.png",
        "\\\\?\\UNC\\server\\share\\secret.png",
        "C:secret.png",
        "../textures/../secret.png",
        "secret\0.png",
    ],
    ids=ascii,
)
def test_nothing_outside_is_even_looked_at(name, tmp_path, monkeypatch):
    (tmp_path / "secret.png").write_text("Private")
    here, seen, opened = Path.cwd(), [], set()

    def spy(call):
        return lambda path, *more, **named: seen.append(path) or call(path, *more, **named)

    with monkeypatch.context() as patch:
        for call in ("stat", "lstat", "listdir", "scandir", "readlink"):
            patch.setattr(os, call, spy(getattr(os, call)))
        assert found(name.format(parent=tmp_path), opened=opened) is None
    allowed = (here, tmp_path / "textures", tmp_path / "Textures")
    for path in (Path(each).absolute() for each in (*seen, *opened)):
        assert ".." not in path.parts
        assert path in here.parents or any(map(path.is_relative_to, allowed))


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_links_are_followed_only_inside(tmp_path):
    (tmp_path / "secret.png").write_text("Private")
    links = {"out.png": "../secret.png", "up": "..", "loop.png": "loop.png", "in.png": "a/oak.png"}
    for name, target in links.items():
        Path(name).symlink_to(target)
    opened = set()
    for name in ("out.png", "up/secret.png", "loop.png"):
        assert found(name, opened=opened) is None
    assert not any(each.exists() for each in opened)
    assert found("in.png", "a/oak.png") == "a/oak.png"


def test_a_missing_texture_is_watched_for():
    opened = set()
    assert found("maps/oak.png", opened=opened) is None
    assert opened == {Path("maps/oak.png").resolve(), Path("oak.png").resolve()}
