import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import pytest

from costlib.errors import InputError, Question
from costlib.readers.intake import limits

LOG = b"timestamp,model,input_tokens,output_tokens\n2026-06-01T10:00:00Z,gpt-4o,1000,10\n"
BEDROCK = "AWSLogs/1/BedrockModelInvocationLogs/us-east-1/2026/06/02/00"


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(content):
    packed, entry = io.BytesIO(), tarfile.TarInfo("./logs/log.csv")
    entry.size = len(content)
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def invocation(n):
    counts = {"input": {"inputTokenCount": 200}, "output": {"outputTokenCount": 2}}
    record = {"schemaType": "ModelInvocationLog", "timestamp": "2026-06-02T00:00:00Z", "requestId": f"r{n}"}
    return gzip.compress(json.dumps(record | {"modelId": "anthropic.claude-sonnet-4-5"} | counts).encode())


PACKERS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zip": lambda content: zipped({"log.csv": content}),
    "tar": tarred,
}


@pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)
def test_a_packed_file_reads_as_the_plain_one(read, pack):
    assert read(pack(LOG)).tokens == (1000, 10)


def test_containers_nest(read):
    assert read(zipped({"a/b.zip": zipped({"c.tar.gz": gzip.compress(tarred(LOG))})})).tokens == (1000, 10)


@pytest.mark.parametrize("kind", PACKERS)
def test_a_truncated_archive_is_refused_by_name(read, write, kind):
    packed = PACKERS[kind](LOG)
    with pytest.raises(InputError, match=f"cut.bin: the {kind} file is truncated"):
        read(write(packed[: 1024 if kind == "tar" else -12], "cut.bin"))


def test_a_truncated_member_refuses_the_whole_archive(read):
    with pytest.raises(InputError, match=r"usage.txt/b.gz: the gzip file is truncated"):
        read(zipped({"a.csv": LOG, "b.gz": gzip.compress(LOG)[:-9]}))


@pytest.mark.parametrize("as_zip", [False, True])
def test_mixed_formats_are_read_and_clutter_is_not(read, write, as_zip):
    body = json.dumps({"type": "message", "id": "m", "timestamp": 1780000000, "usage": {"input_tokens": 200}})
    files = {
        ".claude/log.csv": LOG,
        "copy of log.csv": LOG,
        f"{BEDROCK}/1.json.gz": invocation(1),
        f"{BEDROCK}/2.json.gz": invocation(2),
        f"{BEDROCK}/data/1_output.json.gz": gzip.compress(body.encode()),
        f"{BEDROCK}/amazon-bedrock-logs-permission-check": b"",
        "__MACOSX/._log.csv": b"\0\5\x16\7",
        ".DS_Store": b"\0\0\0\1Bud1",
        "~$book.xlsx": b"\x05owner",
        "invoice.pdf": b"%PDF-1.7",
        "memo.docx": zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": "<document/>"}),
        "people.csv": b"name,city\nA,Lyon\n",
    }
    folder = [write(content, f"upload/{name}") for name, content in files.items()][1].parent
    result = read(write(zipped(files), "packed/upload") if as_zip else folder)
    assert result.tokens == (1400, 14)
    assert sorted(entry.files for entry in result.imports) == [1, 2]
    assert [notice.split(":")[0] for notice in result.notices] == [
        "Passed over upload/invoice.pdf",
        "Passed over upload/memo.docx",
        "Passed over upload/people.csv",
    ]


def test_many_small_files_make_one_import(read, write):
    files = [write(invocation(n), f"logs/{n}.json.gz") for n in range(230)]
    result = read(files[0].parent)
    assert (result.tokens, [entry.files for entry in result.imports]) == ((46_000, 460), [230])


def test_tables_are_one_import_only_if_their_ids_are_not_row_numbers(read, write):
    header = "id,timestamp,model,input_tokens,output_tokens\n"
    for day in (1, 2):
        numbered = write(f"{header}1,2026-06-0{day}T10:00:00Z,gpt-4o,5,1\n", f"numbered/{day}.csv")
        named = write(f"{header}req_000000000000{day},2026-06-0{day}T10:00:00Z,gpt-4o,5,1\n", f"named/{day}.csv")
    results = [read(file.parent) for file in (numbered, named)]
    assert [(result.tokens, len(result.imports)) for result in results] == [((10, 2), 2), ((10, 2), 1)]


def test_the_only_table_of_an_archive_gets_its_question(read):
    with pytest.raises(Question) as raised:
        read(zipped({"log.csv": "a,b\n1,2\n"}))
    assert raised.value.option == "mapping"


def test_a_member_is_never_written_under_its_own_name(read, tmp_path):
    assert read(zipped({f"../../../..{tmp_path}/escaped.csv": LOG})).tokens == (1000, 10)
    assert not (tmp_path / "escaped.csv").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b" \r\n\n", "the file is empty"),
        (gzip.compress(b"", mtime=0), "the file is empty"),
        (zipped({}), "holds no file that can be read"),
        (b"%PDF-1.7", "this is a PDF"),
        (bytes(5000), "not a workbook"),
        (b"PAR1 and no more", "the Parquet file is truncated"),
        (LOG.splitlines()[0], "the file has a header and no rows"),
    ],
)
def test_a_file_with_nothing_to_read_is_refused_by_name(read, content, cause):
    with pytest.raises(InputError, match=f"usage.txt: {cause}"):
        read(content)


def test_a_password_is_named(read):
    packed = bytearray(zipped({"log.csv": LOG}))
    packed[packed.index(b"PK\1\2") + 8] |= 1
    with pytest.raises(InputError, match="has a password"):
        read(bytes(packed))


@pytest.mark.parametrize("pack", [gzip.compress, PACKERS["zip"]])
def test_unpacking_stops_at_the_limit(read, monkeypatch, pack):
    monkeypatch.setattr(limits, "UNPACKED_FREELY", limits.MB)
    with pytest.raises(InputError, match="unpacks to more than 1 MB"):
        read(pack(bytes(4 * limits.MB)))


def test_members_and_nesting_have_limits(read, write, monkeypatch):
    packed = LOG
    for _ in range(limits.NESTING + 1):
        packed = gzip.compress(packed)
    with pytest.raises(InputError, match="levels deep"):
        read(packed)
    monkeypatch.setattr(limits, "MEMBERS", 2)
    for many in (zipped(dict.fromkeys("abc", LOG)), [write(LOG, f"many/{name}") for name in "abc"][-1].parent):
        with pytest.raises(InputError, match="limit of 2 files"):
            read(many)


@pytest.mark.parametrize("start", [LOG, b'{"input_tokens": 1}\n'])
def test_line_length_has_a_limit(read, monkeypatch, start):
    monkeypatch.setattr(limits, "CSV_LINE_BYTES", limits.MB)
    monkeypatch.setattr(limits, "JSON_RECORD_BYTES", limits.MB)
    with pytest.raises(InputError, match="longer than the limit of 1 MB"):
        read(start + b"x" * 2 * limits.MB)
