"""Scans files that the real tools packed."""

import zipfile
from pathlib import Path

import pytest
from scanning import AMPLE_KIB, LOG, attach, mail, place_of_failure, refusal, shell

COMPRESSORS = [
    *(f"gzip -{level}" for level in range(1, 10)),
    *(f"bzip2 -{level}" for level in range(1, 10)),
    *(f"xz -{level}" for level in range(10)),
    *(f"zstd -{level}" for level in range(1, 20)),
    *(f"zstd --ultra -{level}" for level in range(20, 23)),
    "zstd --fast=5",
    "zstd --long",
    "pzstd -q -p 1 -c",
    "xz -T2 --block-size=20",
    "xz --check=sha256",
    "xz --check=none",
    "xz --x86 --lzma2",
    "xz --format=lzma",
    "xz --format=lzma -9",
    "gzip | gzip",
    "iconv -f utf-8 -t utf-16 | xz",
]
ARCHIVERS = [
    *(f"tar cf packed --format={name} run" for name in ["gnu", "oldgnu", "pax", "ustar", "v7"]),
    *(f"tar cf packed --{name} run" for name in ["gzip", "bzip2", "xz", "zstd"]),
    "zip -qr - run | cat > packed",
    *(f"zip -qr {option} a.zip run && mv a.zip packed" for option in ["-0", "-9", "-fz"]),
    "zip -qr -Z bzip2 a.zip run && mv a.zip packed",
]


@pytest.mark.parametrize("compressor", COMPRESSORS)
def test_each_compressor(compressor):
    shell(f"{compressor} > packed", LOG)
    assert place_of_failure(cap=AMPLE_KIB) == "packed:3"


@pytest.mark.parametrize("archiver", ARCHIVERS)
def test_each_archiver_from_a_file_and_from_a_pipe(archiver):
    shell(archiver)
    assert place_of_failure() == "packed/run/job.err:3"
    assert place_of_failure("- < <(cat packed)") == "-/run/job.err:3"


@pytest.mark.parametrize("form", ["gnu", "pax"])
def test_a_sparse_member_with_a_long_name_does_not_hide_the_next(form):
    name = "run/" + "a" * 150
    shell(f"truncate -s 1M {name}; echo x >> {name}")
    shell(f"tar cSf packed --format={form} {name} run/job.err")
    assert place_of_failure() == "packed/run/job.err:3"


def test_a_zip_with_lzma():
    with zipfile.ZipFile("packed", "w", zipfile.ZIP_LZMA) as archive:
        archive.write("run/job.err")
    assert place_of_failure() == "packed/run/job.err:3"


def test_an_encrypted_zip_is_named():
    shell("zip -qr -P word a.zip run && mv a.zip packed")
    assert "encrypted" in refusal()


@pytest.mark.parametrize("encoding", ["8bit", "base64", "quoted-printable"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1", "gb18030"])
def test_each_encoding_of_a_mail(encoding, charset):
    Path("packed").write_bytes(bytes(mail(LOG, cte=encoding, charset=charset)))
    # The header has four fields and an empty line.
    assert place_of_failure() == "packed:8"


def test_an_archive_in_a_forwarded_mail():
    outer = mail()
    outer.add_attachment(attach(mail(), shell("tar cz run")), filename="inner.eml")
    Path("packed").write_bytes(bytes(outer))
    assert place_of_failure() == "packed/inner.eml/file/run/job.err:3"
