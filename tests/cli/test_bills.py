from costlib.root import APP_ROOT

CUR, LOGS = (APP_ROOT / "docs" / "examples" / name for name in ("bill-cur.csv", "bill-usage.csv"))


def test_bill_totals_a_file_and_stores_nothing(costlib, workspace):
    result = costlib("bill", CUR, "--json").json
    assert (result["billed"], result["ai_usage"], result["ai_tokens"]) == ({"USD": "7.7"}, {"USD": "2.85"}, 500_000)
    assert workspace.manifest().imports == ()


def test_reconcile_takes_several_bills_after_one_flag(costlib, write):
    header = CUR.read_text().splitlines()[0]
    part = write(f"{header}\nAWS,Credit,2026-06-01,2026-07-01,AmazonBedrock,,1,,-1,{{}}\n", "part.csv")
    total = costlib("reconcile", LOGS, "--bill", CUR, part, "--json").json["total"]
    fields = ("estimated", "billed", "quantity_variance", "rate_variance", "unexplained", "credits", "invoiced")
    assert [total[name] for name in fields] == ["2.4", "2.85", "0.3", "-0.15", "0", "-1", "2.1"]


def test_both_read_the_workspace(costlib):
    costlib("import", CUR, LOGS)
    assert "claude-sonnet-4-5" in costlib("bill").out
    assert costlib("reconcile", "--by", "day", "--json").json["rows"][0]["day"] == "2026-06-01"


def test_refusals_name_their_cause(costlib):
    causes = {
        ("bill",): "No bill is stored",
        ("reconcile", LOGS, "--bill", LOGS): "bill-usage.csv",
        ("reconcile", LOGS, "--bill", CUR, "--month", "2026-07"): "bill-cur.csv: no AI charge shares",
        ("reconcile", LOGS, "--bill", CUR, "--by", "team"): "not by “team”",
    }
    for arguments, cause in causes.items():
        result = costlib(*arguments)
        assert (result.status, cause in result.err) == (2, True)
