"""Model files in and out. In memory, Z is up and the front is -Y, whatever the file's axes."""

from .formats import FORMATS, encode_mesh, format_of, is_model, read_mesh, write_mesh
from .saving import Saver

__all__ = ["FORMATS", "Saver", "encode_mesh", "format_of", "is_model", "read_mesh", "write_mesh"]
