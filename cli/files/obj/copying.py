"""An OBJ file as it is, under another name and with its materials and images beside it."""

from pathlib import Path

from ..source import Source
from .mtl_reading import library_files, map_of
from .statements import NAMING, lines_of, one_word, statements, text_of
from .tables import read_tables


def copy(source: Source, path: Path) -> dict[Path, bytes]:
    library, files = path.with_suffix(".mtl"), {}
    materials: list[str] = []
    for each in library_files(source, read_tables(source.data)["mtllib"].rests):
        for line in lines_of(source.read(each)):
            keyword, rest = _statement(line)
            named = map_of(keyword, rest)
            if named is None:
                materials.append(_safe(line))
            elif texture := source.texture(named[1]):
                files[path.with_name(texture.file_name)] = texture.data
                materials.append(f"{keyword} {named[0]}{texture.file_name}")
    lines = [_safe(it) for it in lines_of(source.data) if not it.lstrip().startswith("mtllib")]
    if materials:
        files[library] = text_of(materials)
        lines.insert(0, f"mtllib {library.name}")
    return {**files, path: text_of(lines)}


def _statement(line: str) -> tuple[str, str]:
    return next(statements(text_of([line])), (0, "", ""))[1:]


def _safe(line: str) -> str:
    """Other readers would join the next line to a name that ends in a backslash."""
    if "\\" not in line:
        return line
    keyword, name = _statement(line)
    return f"{keyword} {one_word(name)}" if keyword in NAMING and name.endswith("\\") else line
