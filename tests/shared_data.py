"""Public data sets, which are not part of the repository. Tests that need them skip without."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
DATA = ROOT.parent / "shared" / "data"

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason=f"there is no folder {DATA}")
