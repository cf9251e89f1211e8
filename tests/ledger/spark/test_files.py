from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from costlib.errors import InputError
from costlib.ledger.spark import files
from tests.ledger.logs import table

LOG = table("2026-06-01T10:00:00Z,a,gpt-4o,1,0").encode()
OBJECTS = {"logs/june/a b.csv": LOG, "logs/july.csv": LOG + LOG[-34:], "odd/../../out.csv": LOG}


class Bucket(BaseHTTPRequestHandler):
    """As much of S3 as listing and reading need."""

    def do_GET(self):
        address = urlsplit(self.path)
        body = OBJECTS.get(unquote(address.path).removeprefix("/bucket/"))
        for prefix in parse_qs(address.query).get("prefix", []):
            keys = [key for key in OBJECTS if key.startswith(prefix)]
            listed = "".join(f"<Contents><Key>{key}</Key><Size>{len(OBJECTS[key])}</Size></Contents>" for key in keys)
            body = f"<ListBucketResult><KeyCount>{len(keys)}</KeyCount>{listed}</ListBucketResult>".encode()
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        if body and self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET


@pytest.fixture
def s3(monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with ThreadingHTTPServer(("127.0.0.1", 0), Bucket) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings = f"region=us-east-1&scheme=http&endpoint_override=127.0.0.1:{server.server_port}"
        yield lambda folder: f"s3://key:hidden@bucket/{folder}?{settings}"
        server.shutdown()


def test_objects_are_read_under_their_own_names(s3, tmp_path):
    found, _ = files.listed(0, s3("logs/")).fetch(tmp_path)
    assert [batch.name for batch in found] == ["logs/july.csv", "logs/june/a b.csv"]
    assert found[1].sources[0].path.read_bytes() == LOG


def test_a_missing_folder_is_named_without_the_secret(s3):
    with pytest.raises(InputError, match=r"^nowhere: no such file or folder\.$"):
        files.listed(0, s3("nowhere"))


def test_a_key_cannot_lead_out_of_the_scratch_folder(s3):
    with pytest.raises(InputError, match=r"“\.\.” in its path"):
        files.listed(0, s3("odd"))


def test_an_unknown_scheme_is_refused_without_the_secret():
    with pytest.raises(InputError, match="logs: cannot be listed") as refusal:
        files.listed(0, "nothing://key:hidden@bucket/logs")
    assert "hidden" not in str(refusal.value)


@pytest.mark.parametrize(("cores", "sizes"), [(1, [6]), (3, [2, 2, 2]), (64, [1] * 6)])
def test_shares_hold_each_file_once_in_order(write, cores, sizes):
    paths = [write(LOG, f"{n}.csv") for n in range(6)]
    shares = files.divided([files.listed(0, str(paths[0].parent))], cores)
    assert [len(share.sizes) for share in shares] == sizes
    assert [file for share in shares for file in share.sizes] == [str(path) for path in paths]
