"""The three scanners accept, skip and refuse the same parts of a pack that no compiler wrote."""

import copy
import json

import pytest
from harness import FAULTBOOK, JS_CLIENT, PYTHON_CLIENT, old_python, run, specified

PATTERN = {"regex": "disk (full)", "captures": ["how"], "phrases": ["disk"], "template": "disk"}
SIGNATURE = {
    **PATTERN,
    **{"span": 1, "role": "cause", "priority": 60, "kind": "error", "retry": "unchanged"},
    **{"says": "a", "says_with_amounts": "b", "amounts": {}, "action": "c", "action_from": "how:t"},
    **{"with": [], "unless": [], "within": 1, "only_if_failed": False, "only_if_silent": False},
    **{"at_least": 1, "fact": "state", "requires": [], "index": 0},
}
RULE = {
    **{"id": "full", "title": "", "role": "cause", "action": "", "url": "", "summary": ""},
    **{"area": "", "components": [], "certainty": "", "who": [], "machine_fault": True},
    **{"capture_kinds": {}, "note": "", "aliases": [], "withdrawn": "", "explains": []},
    **{"requires": [], "sources": [], "body": "", "more_signatures": [], "facts": []},
    "signatures": [SIGNATURE],
}
JUDGING = {
    **{"version": 1, "quotes": [], "lines": [{"regex": "x", "weight": 1}], "other_line": 1},
    **{"some_progress": 1, "burst_gap": 2, "real_progress": 3, "new_run": 4},
    **{"good_states": [], "not_started": []},
    "chains": [{"first": [], "then": [], "enclosing": [], "lasting": True}],
    "asides": [{"start": {"regex": "x"}, "end": "y", "most": 1, "quoted": True, "added": True}],
}
# It has every field.
PACK = {
    **{"schema_version": "1.1", "version": "", "requires": [], "prefixes": [], "judging": JUDGING},
    "places": {"line": [], "file_name": [], "header": []},
    "suspects": {"clues": [{"regex": "x", "weight": 1, "reason": {"regex": "y", "weight": 1}}]},
    "translations": {"credit": "", "messages": [{"regex": "x", "phrases": ["x"], "english": [""]}]},
    "units": {"b": {"base": "bytes", "factor": 1}},
    "tables": {"t": {"title": "", "source": "", "values": {}, "actions": {}}},
    "rules": [RULE],
}

PYTHON_PROGRAM = """
import json, sys, faultbook
for path in sys.argv[1:]:
    try:
        print(json.dumps(faultbook.Scanner(open(path).read()).scan([("-", "disk full")])))
    except faultbook.PackError:
        print("null")
"""
JS_PROGRAM = """
const { PackError, Scanner } = require("./faultbook.js");
for (const path of process.argv.slice(1)) {
  try {
    const scanner = new Scanner(fs.readFileSync(path));
    console.log(JSON.stringify(scanner.scan([{ name: "-", data: "disk full" }])));
  } catch (error) {
    if (!(error instanceof PackError)) throw error;
    console.log("null");
  }
}
"""


def paths_in(value, path=()):
    """Yields the path of every field and item below a JSON value."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from paths_in(value[key], (*path, key))


def changed(path, value):
    pack = copy.deepcopy(PACK)
    owner = pack
    for key in path[:-1]:
        owner = owner[key]
    owner[path[-1]] = value
    return pack


def outcomes(packs, folder):
    """Returns the reports of Rust, Python and JavaScript for each pack. A refusal is None."""
    files = [folder / f"{number}.json" for number in range(len(packs))]
    for file, pack in zip(files, packs, strict=True):
        file.write_text(json.dumps(pack))
    script = 'for f; do echo -n "disk full" | "$0" scan --json --pack "$f" - || echo null; done'
    outputs = [
        run("bash", "-c", script, FAULTBOOK, *files).stdout,
        run(old_python(), "-B", "-c", PYTHON_PROGRAM, *files, cwd=PYTHON_CLIENT).stdout,
        run("node", "-e", JS_PROGRAM, *files, cwd=JS_CLIENT).stdout,
    ]
    return list(zip(*map(reports_in, outputs), strict=True))


def reports_in(output):
    reports = []
    while output := output.lstrip():
        report, length = json.JSONDecoder().raw_decode(output)
        reports.append(report and specified(report))
        output = output[length:]
    return reports


@pytest.mark.parametrize("value", [None, 1.5])
def test_the_scanners_agree_on_a_wrong_value_in_any_field(value, tmp_path):
    paths = list(paths_in(PACK))
    results = outcomes([changed(path, value) for path in paths], tmp_path)
    for path, (rust, python, node) in zip(paths, results, strict=True):
        assert rust == python == node, path
    kinds = {"refused" if rust is None else rust["verdict"] for rust, _, _ in results}
    assert kinds == {"refused", "no-match", "cause-found"}


def test_a_pack_that_requires_a_missing_feature_is_refused(tmp_path):
    packs = [
        {**PACK, "requires": ["timestamps"]},
        {**PACK, "requires": ["judging"], "judging": {"version": 2}},
    ]
    assert outcomes(packs, tmp_path) == [(None, None, None)] * 2
