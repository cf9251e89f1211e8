"""`costlib` with no command."""

import os
import subprocess
import sys
from typing import Annotated

import typer

from costlib.root import APP_ROOT


def launch(
    context: typer.Context,
    port: Annotated[
        int | None, typer.Option(help="The dashboard's port. By default 8501, or the next free one.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser tab.")] = True,
) -> None:
    """What LLM work will cost, what it did cost and whose it was. With no command, opens the dashboard."""
    if context.invoked_subcommand:
        return
    command = [sys.executable, "-m", "streamlit", "run", str(APP_ROOT / "app.py")]
    command += [f"--server.port={port}"] if port else []
    command += [] if browser else ["--server.headless=true"]
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    else:
        os.execv(sys.executable, command)
