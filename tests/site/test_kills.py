"""Short runs of the scripts that docs/figures/faults.md describes."""

import json


def outcome(site, *words):
    output, errors = site.start(*words).communicate(timeout=600)
    assert output, errors
    return json.loads(output)


def test_nothing_is_lost_when_processes_are_killed(site):
    result = outcome(site, "benchmarks/kills.py", "--kills", "4")
    assert (result["faults"], result["kills"].keys() >= {"server", "worker"}) == ([], True)


def test_nothing_is_lost_when_many_answer_during_an_import(site):
    result = outcome(site, "benchmarks/crowd.py", "--reviewers", "5", "--rows", "4000", "--seconds", "3")
    assert result["faults"] == []
