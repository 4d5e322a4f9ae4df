"""The manual's links lead somewhere, and its pages for users need nothing that they lack."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"
FOR_USERS = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
PAGES = [*FOR_USERS, *sorted(DOCS.glob("method/*.md"))]


def name_of(path):
    return path.relative_to(ROOT).as_posix()


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page):
    """As GitHub spells them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


def links(page):
    """Each as a file and an anchor, which may be empty."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in found]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_and_pictures_resolve(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.is_file() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_every_page_and_picture_is_linked():
    linked = {file for page in PAGES for file, _ in links(page) if file != page}
    files = {each for each in DOCS.rglob("[!.]*") if each.is_file()}
    assert sorted(map(name_of, files - linked)) == []


@pytest.mark.parametrize("page", FOR_USERS, ids=name_of)
def test_a_page_for_users_does_not_name_the_shared_folder(page):
    assert "../shared" not in page.read_text(encoding="utf-8")


def test_the_pages_that_code_names_are_there():
    sources = [ROOT / "Makefile", *ROOT.glob("[!.]*/**/*.py")]
    texts = (each.read_text(encoding="utf-8") for each in sources if "build" not in each.parts)
    named = {each for text in texts for each in re.findall(r"\bdocs/[\w/-]+\.\w+", text)}
    assert named and [each for each in named if not (ROOT / each).is_file()] == []
