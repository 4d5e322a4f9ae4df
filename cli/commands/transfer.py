"""Restyle targets after an exemplar."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...algorithm import transfer
from ..files import read_mesh, write_mesh


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("exemplar", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)


def run(arguments: Namespace) -> int:
    target = read_mesh(arguments.target)
    result = transfer(read_mesh(arguments.exemplar), target)
    write_mesh(result.alternatives[0].mesh if result.alternatives else target, arguments.output)
    return 0
