"""lab/run repeats a case whose output was lost, and never one that got a wrong answer.

Each test gives the runner the output of each attempt. The real program scans that output.
"""

import argparse
import importlib.machinery
import importlib.util
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

RIGHT = "the widget is bent\n"
OTHER_CAUSE = "the gadget is cracked\n"
LAUNCHER_ONLY = "launcher gave up on the job\n"
# For each entry of the tests' knowledge base, its role and its message.
ENTRIES = {
    "widget-bent": ("cause", RIGHT),
    "gadget-cracked": ("cause", OTHER_CAUSE),
    "launcher-gave-up": ("symptom", LAUNCHER_ONLY),
    "helper-vanished": ("symptom", "helper process vanished\n"),
}
ENTRY = """\
+++
title = "{message}"
summary = "A test entry."
role = "{role}"
action = "Try again."
reproduced = ["Toy 1.0"]
[[signatures]]
match = "{message}"
+++
## What you see
```log
{message}
```
"""


@pytest.fixture(scope="module")
def lab():
    """The runner as a module. Its file has no suffix, so `import` cannot find it."""
    loader = importlib.machinery.SourceFileLoader("lab_run", str(ROOT / "lab/run"))
    module = importlib.util.module_from_spec(importlib.util.spec_from_loader("lab_run", loader))
    sys.modules["lab_run"] = module
    loader.exec_module(module)
    return module


@pytest.fixture
def run_case(lab, tmp_path, monkeypatch):
    """A function that runs an entry's case, and returns its outcome, details and attempts."""
    kb = tmp_path / "kb"
    (kb / "toys").mkdir(parents=True)
    for name, (role, message) in ENTRIES.items():
        (kb / f"toys/{name}.md").write_text(ENTRY.format(role=role, message=message.strip()))

    def run(entry, outputs, script=""):
        case = lab.Case(tmp_path / entry / "toy.sh")
        case.script.parent.mkdir()
        case.script.write_text(script)
        unused = list(outputs)
        monkeypatch.setattr(lab, "stack_version", lambda stack: "Toy 1.0")
        monkeypatch.setattr(lab, "provoke", lambda case: unused.pop(0).encode())
        options = argparse.Namespace(kb=kb, show=False, require_all=True)
        outcome, details = lab.run_case(case, options)
        return outcome, details.splitlines()[0], len(outputs) - len(unused)

    return run


def test_a_right_answer_passes_at_once(run_case):
    assert run_case("widget-bent", [RIGHT + LAUNCHER_ONLY, RIGHT]) == ("passed", "Toy 1.0", 1)


def test_lost_output_gets_another_attempt(run_case):
    result = run_case("widget-bent", ["", LAUNCHER_ONLY, RIGHT])
    assert result == ("passed", "Toy 1.0, on attempt 3", 3)


def test_output_that_is_always_lost_fails(run_case):
    result = run_case("widget-bent", ["", "", "", "", RIGHT])
    assert result == ("failed", "scan put nothing first", 4)


@pytest.mark.parametrize("wrong", [OTHER_CAUSE, OTHER_CAUSE + RIGHT])
@pytest.mark.parametrize("lost_attempts", [0, 1])
def test_a_wrong_cause_fails_though_the_next_attempt_would_pass(run_case, wrong, lost_attempts):
    result = run_case("widget-bent", [""] * lost_attempts + [wrong, RIGHT])
    assert result == ("failed", "scan put gadget-cracked first", lost_attempts + 1)


def test_a_symptom_that_ranks_below_another_fails_at_once(run_case):
    _, message = ENTRIES["helper-vanished"]
    result = run_case("helper-vanished", [LAUNCHER_ONLY + message, message])
    assert result == ("failed", "scan put launcher-gave-up first", 1)


def test_output_without_the_stated_text_gets_another_attempt(run_case):
    result = run_case("widget-bent", [OTHER_CAUSE, RIGHT], "# Complete output has: is bent\n")
    assert result == ("passed", "Toy 1.0, on attempt 2", 2)


def test_a_case_runs_again_if_open_mpi_lost_a_help_box(run_case):
    lost = "ORTE_ERROR_LOG: Out of resource in file util/show_help.c at line 507\n"
    result = run_case("widget-bent", [lost + OTHER_CAUSE + RIGHT, RIGHT])
    assert result == ("passed", "Toy 1.0, on attempt 2", 2)


@pytest.mark.parametrize(
    ("wrong", "first"), [(OTHER_CAUSE + RIGHT, "gadget-cracked"), ("it is bent\n", "nothing")]
)
def test_a_wrong_answer_to_output_with_the_stated_text_fails_at_once(run_case, wrong, first):
    result = run_case("widget-bent", [wrong, RIGHT], "# Complete output has: is bent\n")
    assert result == ("failed", f"scan put {first} first", 1)
