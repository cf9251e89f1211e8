import json
import sys
from types import SimpleNamespace

import pytest

from costlib.cli import main


@pytest.fixture
def costlib(monkeypatch, capsys):
    """Runs the command in this process."""

    def costlib(*arguments):
        monkeypatch.setattr(sys, "argv", ["costlib", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        parsed = json.loads(out) if "--json" in arguments and out else None
        return SimpleNamespace(status=stopped.value.code, out=out, err=err, json=parsed)

    return costlib
