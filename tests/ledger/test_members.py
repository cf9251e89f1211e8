import pytest

from costlib.ledger.members import Members

TEAM = Members(editors=["Lead@Example.com", "@finance.example"], viewers=["example.com", "intern@finance.example"])


@pytest.mark.parametrize(
    ("email", "role"),
    [
        ("lead@example.com", "editor"),
        ("analyst@EXAMPLE.com", "viewer"),
        ("clerk@finance.example", "editor"),
        ("intern@finance.example", "viewer"),
        ("analyst@notexample.com", None),
        ("analyst@sub.example.com", None),
        ("example.com", None),
        ("", None),
    ],
)
def test_roles_by_address_or_domain(email, role):
    assert TEAM.role(email) == role


def test_with_nobody_listed_nobody_gets_in():
    assert Members().role("lead@example.com") is None
