"""Tries the limits of docs/inputs.md from both sides, under a login node's `ulimit -v 100000`."""

import json
import tarfile
import zipfile
from pathlib import Path

import pytest
from scanning import (
    AMPLE_KIB,
    FAILURE,
    LOG,
    LOGIN_NODE_KIB,
    attach,
    mail,
    place_of_failure,
    refusal,
    scan,
    shell,
)

MIB = 1 << 20


def long_log(mib):
    """A log of this size that ends with the failure. The scanner is quick to drop NUL bytes."""
    return "\0" * (mib * MIB - len(FAILURE)) + FAILURE


def write_zip(names, content=""):
    with zipfile.ZipFile("packed", "w") as archive:
        for name in names:
            archive.writestr(name, content)
        archive.write("run/job.err")


def write_notebook(*outputs):
    cell = {"cell_type": "code", "outputs": outputs}
    Path("packed").write_text(json.dumps({"cells": [cell]}))


def test_the_limit_on_layers():
    shell("gzip | xz | zstd | bzip2 | gzip | xz | zstd | bzip2 > eight", LOG)
    assert place_of_failure("eight") == "eight:3"
    shell("gzip < eight > packed")
    assert "limit of 8" in refusal()


def test_the_limit_on_members():
    empty = tarfile.TarInfo("empty").tobuf()
    Path("packed").write_bytes(empty * 49_999 + shell("tar c run/job.err"))
    assert place_of_failure() == "packed/run/job.err:3"
    Path("packed").write_bytes(empty * 50_000 + shell("tar c run/job.err"))
    assert "limit of 50000" in refusal()


@pytest.mark.parametrize("letter", ["a", "\N{ROCKET}"])
def test_the_limit_on_the_members_names(letter):
    names = [f"{number:05}{letter * 250}" for number in range(49_999)]
    fitting = 6 * MIB // len(f"packed/{names[0]}".encode())
    write_zip(names[: fitting - 1])
    assert place_of_failure() == "packed/run/job.err:3"
    write_zip(names)
    assert "limit of 6 MiB" in refusal()


def test_as_many_unreadable_members_as_fit_are_all_named():
    write_zip([f"{number:0115}" for number in range(49_999)], b"7z\xbc\xaf\x27\x1c")
    assert len(scan()["files"]["unreadable"]) == 49_999


def test_the_last_lines_of_many_members_do_not_use_up_the_memory():
    write_zip([f"{number:05}" for number in range(49_999)], ("." * 700 + " done\n") * 3)
    assert place_of_failure() == "packed/run/job.err:3"


def test_the_limit_on_a_members_header():
    with tarfile.open("packed", "w") as archive:
        archive.add("run/job.err", "a" * (MIB - 2048))
    assert place_of_failure().endswith("a:3")
    with tarfile.open("packed", "w") as archive:
        archive.addfile(tarfile.TarInfo("a" * MIB))
    assert "limit of 1 MiB" in refusal()


def test_the_limit_on_the_unpacked_size():
    # A member that is skipped as data is quick to pass, and still counts.
    header = tarfile.TarInfo("core")
    header.size = 17 << 30
    start = shell("tar c run/job.err | head -c 1024") + header.tobuf() + b"\x7fELF"
    Path("start").write_bytes(start)
    zeros = shell("head -c 64M /dev/zero | zstd")
    Path("packed").write_bytes(shell("zstd < start") + zeros * 17 * 16)
    report = scan()
    assert report["findings"][0]["id"] == "mpi-message-truncated"
    assert "limit of 16 GiB" in report["files"]["unreadable"][0]["error"]


@pytest.mark.parametrize("packer", ["xz --lzma2=preset=0,dict=", "zstd --zstd=wlog="])
def test_the_limit_on_a_window(packer):
    def pack(window_mib, log_mib):
        size = window_mib * MIB
        setting = size if packer.startswith("xz") else size.bit_length() - 1
        shell(f"{packer}{setting} > packed", long_log(log_mib))

    pack(32, 73)
    assert place_of_failure() == "packed:1"
    pack(64, 73)
    assert place_of_failure(cap=AMPLE_KIB) == "packed:1"
    assert "not enough memory" in refusal(cap=LOGIN_NODE_KIB - 20_000)
    pack(128, 63)
    assert place_of_failure(cap=AMPLE_KIB) == "packed:1"
    pack(128, 73)
    assert "limit of 72 MiB" in refusal(cap=AMPLE_KIB)


def test_a_window_that_fits_only_just_is_read_or_refused():
    shell("zstd --long=26 > packed", LOG)
    was_read = set()
    for cap in range(LOGIN_NODE_KIB - 20_000, LOGIN_NODE_KIB + 40_000, 1500):
        report = scan(cap=cap)
        errors = [each["error"] for each in report["files"]["unreadable"]]
        assert report["findings"] or "not enough memory" in errors[0]
        was_read.add(not errors)
    assert was_read == {False, True}


def test_a_large_mail_is_read_as_a_stream():
    # Each of these letters is one byte in the mail, and three in UTF-8.
    thai = "\N{THAI CHARACTER KO KAI}" * 900 + "\n"
    message = mail(thai * 35_000 + FAILURE, charset="tis-620", cte="8bit")
    Path("packed").write_bytes(bytes(message))
    assert place_of_failure() == "packed:35006"


@pytest.mark.parametrize("kind", [{"subtype": "html"}, {"params": {"format": "flowed"}}])
def test_the_limit_on_a_text_that_is_converted(kind):
    text = "a " * (4 * MIB - 100) + "<br>\n" + FAILURE
    Path("packed").write_bytes(bytes(mail(text, cte="base64", **kind)))
    assert place_of_failure() == "packed:7"
    Path("packed").write_bytes(bytes(mail(text + "a " * 100, cte="base64", **kind)))
    assert "limit of 8 MiB for HTML or flowed text" in refusal()


def test_a_tag_may_have_any_number_of_attributes():
    attributes = " ".join(f"a{number:x}" for number in range(1_000_000))
    message = mail(f"<p {attributes}>{FAILURE}", subtype="html", cte="base64")
    Path("packed").write_bytes(bytes(message))
    assert place_of_failure() == "packed:6"


def test_an_attached_zip_may_be_as_large_as_one_in_a_pipe():
    Path("run/job.err").write_text(long_log(31))
    Path("packed").write_bytes(bytes(attach(mail(), shell("zip -qr0 - run"))))
    assert place_of_failure() == "packed/file/run/job.err:1"


def test_only_a_zip_that_is_not_a_file_has_a_limit():
    Path("run/job.err").write_text(long_log(32))
    shell("zip -qr0 a.zip run && zstd < a.zip > packed")
    assert place_of_failure("a.zip") == "a.zip/run/job.err:1"
    assert "limit of 32 MiB for a zip" in refusal()


def test_the_limit_on_a_notebooks_value_keeps_the_output_before_it():
    write_notebook({"data": {"image/png": "A" * (16 * MIB - 100)}}, {"text": FAILURE})
    assert place_of_failure() == "packed:1"
    write_notebook({"text": FAILURE}, {"data": {"image/png": "A" * 16 * MIB}})
    report = scan()
    assert report["findings"][0]["id"] == "mpi-message-truncated"
    assert "limit of 16 MiB" in report["files"]["unreadable"][0]["error"]


def test_the_limit_on_a_notebooks_output():
    steps = {"text": "step 1 went well\n" * 61_000}
    write_notebook(*[steps] * 16, {"text": FAILURE})
    assert place_of_failure() == "packed:1"
    write_notebook(*[steps] * 17)
    assert "its output is larger than the limit of 16 MiB" in refusal()
