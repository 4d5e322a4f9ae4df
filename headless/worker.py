"""One more Blender for a run with many targets."""

import sys
from pathlib import Path

from ..cli.batch.worker import serve
from .takeover import take_over

if __name__ == "__main__":
    take_over()
    serve(Path(sys.argv[-1]))
