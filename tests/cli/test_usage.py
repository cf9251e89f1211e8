import subprocess
import sys

import costlib as library
from tests.ledger.logs import MILLION, table, without_ids

LOG = table(f"2026-06-01T10:00:00Z,a,gpt-4o,{MILLION},1000", "2026-06-01T11:00:00Z,b,house,70,5")


def test_report_prints_exact_money_and_stores_nothing(costlib, write, workspace):
    result = costlib("report", write(LOG), "--by", "day,model", "--json").json
    assert (result["total"]["cost"], result["total"]["unpriced_tokens"]) == ("2.01", 75)
    assert [(row["day"], row["model"], row["cost"]) for row in result["rows"]] == [
        ("2026-06-01", "gpt-4o", "2.01"),
        ("2026-06-01", "house", None),
    ]
    assert workspace.manifest().imports == ()


def test_report_with_no_files_reads_what_was_imported(costlib, write):
    assert costlib("report", "--json").json["total"]["cost"] == "0"
    assert costlib("import", write(LOG), "--json").json["imports"][0]["kept"] == 2
    printed = costlib("report").out
    assert "$2.01" in printed
    assert "unpriced" in printed


def test_one_bad_file_stores_none_of_them(costlib, write, workspace):
    result = costlib("import", write(LOG), write("name,city\nAlpha,Lyon\n", "contacts.csv"))
    assert (result.status, workspace.manifest().imports) == (2, ())
    assert "contacts.csv" in result.err


def test_options_fill_only_what_a_file_lacks(costlib, write):
    bare = write(f"input_tokens,output_tokens\n{MILLION},0\n", "bare.csv")
    assert "--date" in costlib("report", bare).err
    result = costlib("report", bare, write(LOG), "--model", "o3", "--date", "2026-07-01", "--json").json
    assert {row["model"]: row["cost"] for row in result["rows"]} == {"o3": "2", "gpt-4o": "2.01", "house": None}


def test_text_from_a_file_cannot_steer_the_terminal(costlib, write):
    assert "\x1b" not in costlib("report", write(without_ids("2026-06-01T10:00:00Z,\x1b[2J,1,1"))).out


def test_the_python_api_gives_a_frame(write):
    assert list(library.report(write(LOG)).to_frame()["model"]) == ["gpt-4o", "house"]


def test_help_imports_nothing_heavy():
    heavy = {"duckdb", "pandas", "numpy", "pydantic", "genai_prices", "streamlit", "plotly", "yaml"}
    code = "import sys, costlib.cli as c; c.app(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "typer" in loaded
    assert not heavy.intersection(loaded)


def test_a_name_that_the_output_s_encoding_lacks_is_escaped(write, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    log = write("date,model,input_tokens,output_tokens\n2026-06-01,模型,7,1\n")
    command = [sys.executable, "-c", "from costlib.cli import start; start()", "report", log]
    assert rb"\u6a21\u578b" in subprocess.run(command, capture_output=True, check=True).stdout
