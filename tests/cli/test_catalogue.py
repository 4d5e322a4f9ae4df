from pathlib import Path

import pytest
from shape_style.cli.catalogue import find_sets

PLAIN = "file,set,author,licence\noak/a.glb,Oak,Ann,MIT\noak/b.glb,Oak,,\n"


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace("file,set,author,licence", " File, SET ,Author,License"),
        PLAIN.replace(",", ";").replace("\n", "\r\n"),
        PLAIN.replace(",", "\t"),
        "sep=;\nOur sets, by year\n\n" + PLAIN.replace(",", ";") + ";;;\n",
        PLAIN.replace("oak/", "OAK\\"),
        PLAIN.replace("b.glb,Oak", "b.glb, OAK "),
        PLAIN.replace("b.glb,Oak", "b.glb,\uff2fak."),
        2 * PLAIN,
    ],
)
def test_spellings_of_one_catalogue(text):
    Path("oak").mkdir()
    for name in ("a.glb", "b.glb"):
        Path("oak", name).write_text(name)
    Path("catalogue.csv").write_bytes(text.encode())
    sets, _ = find_sets(Path())
    found = {name: [(it.path.read_text(), it.credit) for it in each] for name, each in sets.items()}
    assert found == {"Oak": [("a.glb", "Ann (MIT)"), ("b.glb", "")]}
