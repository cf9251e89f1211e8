"""Where `app.py`, `pages/` and `data/` are: inside the package when installed, else in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
