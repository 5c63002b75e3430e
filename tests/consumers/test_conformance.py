"""The published files agree with one another, and both clients pass conformance.json."""

import json

import jsonschema
import pytest
from harness import scan_with_client, specified

from examples import signatures_of

COPIED_FIELDS = ("title", "summary", "url", "certainty", "note")


@pytest.mark.parametrize("client", ["old-python", "python", "node"])
def test_a_client_passes_every_case(client, rules, pack, conformance):
    by_id = {rule["id"]: rule for rule in pack["rules"]}
    cases = conformance["cases"]
    for case, answer in zip(
        cases, scan_with_client(client, rules, cases, conformance["packs"]), strict=True
    ):
        if "pack" not in case:
            for finding in answer["report"]["findings"]:
                for field in COPIED_FIELDS:
                    assert finding.pop(field, None) == by_id[finding["id"]].get(field), case["name"]
        assert specified(answer["report"]) == case["expected"], case["name"]


def test_the_cases_cover_every_rule_that_can_fire(pack, conformance):
    assert conformance["pack_version"] == pack["version"]
    names = [case["name"] for case in conformance["cases"]]
    assert len(set(names)) == len(names)
    kinds = {"corner", "trace", "context", "sample", "near-miss"}
    assert {name.split(":")[0] for name in names} == kinds
    samples = [case for case in conformance["cases"] if case["name"].startswith("sample:")]
    winners = set()
    for case in samples:
        findings = case["expected"]["findings"]
        # An error that the job went on after competes with no entry.
        rivals = [finding for finding in findings if not finding.get("survived")]
        winners.update(finding["id"] for finding in findings[:1] + rivals[:1])
    assert winners == {rule["id"] for rule in pack["rules"] if signatures_of(rule)}


def test_the_pack_fits_its_schema(site, pack, conformance):
    schema = json.loads((site / "rules.schema.json").read_bytes())
    jsonschema.validate(pack, schema)
    for name in ("corners", "judging"):
        jsonschema.validate(conformance["packs"][name], schema)
    with pytest.raises(jsonschema.ValidationError, match="regex"):
        jsonschema.validate(
            {
                **pack,
                "rules": [{**pack["rules"][0], "signatures": [{"role": "cause", "priority": 1}]}],
            },
            schema,
        )
