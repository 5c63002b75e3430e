from pathlib import Path

import pytest
from scanning import LOG


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FAULTBOOK_PACK", raising=False)
    Path("run").mkdir()
    Path("run/job.err").write_text(LOG, encoding="utf-8")
