"""`--judge-batch`."""

from unittest import mock

import pytest

from speclint.judge.batch import Batches
from speclint.judge.client import CallError
from support.fake_anthropic import Response, error, message
from support.judged import SPEC, check, many, reasons, sensible, stored, till


def batch(project, *flags):
    return check(project, "--judge-batch", "--yes", *flags)


def unfinished(project):
    """Sends a batch, and passes the deadline before its results are read."""
    with mock.patch.object(Batches, "_read", side_effect=CallError("the deadline has passed")):
        return batch(project)


def records(project):
    return list(project.root.glob(".speclint/batches/*"))


def test_a_batch_gives_the_same_findings_at_half_the_price(project, api):
    api.judge = sensible
    done = batch(till(project))
    assert [finding["line"] for finding in done.json["findings"]] == [11]
    assert (len(api.batches), len(api.requests), records(project)) == (1, 2, [])
    assert "in 2 requests: $0.0030." in done.err
    assert project.read(".speclint/.gitignore") == "*\n"


def test_a_stopped_run_resumes_its_batch_and_pays_nothing_more(project, api):
    stopped = unfinished(till(project))
    assert stopped.code == 2
    assert "resume batch msgbatch_1" in stopped.err
    resumed = check(project, "--judge")
    assert (resumed.code, reasons(resumed), len(api.requests), records(project)) == (0, [], 2, [])


def test_the_deadline_ends_the_wait_for_a_batch(project, api):
    api.batches_end = False
    done = batch(till(project), "--deadline", "0.4")
    assert (done.code, stored(project)) == (2, [])
    assert "--deadline" in reasons(done)[0]


def test_a_batch_whose_results_have_expired_is_sent_again(project, api):
    unfinished(till(project))
    api.batches_expired = True
    done = check(project, "--judge", "--yes")
    assert "have expired" in done.err
    assert (done.code, len(stored(project)), records(project)) == (0, 2, [])


def test_only_what_changed_meanwhile_goes_in_a_new_batch(project, api):
    unfinished(till(project))
    batch(till(project, spec=SPEC.replace("eq(22)", "eq(23)")))
    assert [len(requests) for requests in api.batches.values()] == [2, 1]
    assert len(stored(project)) == 3


def test_a_batch_whose_id_never_came_back_is_found_again(project, api):
    api.after_batch = lambda response: Response(200, b"cut", {})
    assert batch(till(project)).code == 2
    assert (batch(project).code, len(api.batches), len(stored(project))) == (0, 1, 2)


@pytest.mark.parametrize(("status", "words"), [(401, "API_KEY"), (404, "no Message Batches API")])
def test_a_batch_that_was_refused_leaves_no_record(project, api, status, words):
    api.after_batch = lambda response: error(status)
    done = batch(till(project))
    assert (done.code, records(project)) == (2, [])
    assert words in done.err


def test_failed_requests_in_a_batch_stay_open(project, api):
    api.script = [error(500, "boom"), message("junk")]
    done = batch(many(project, 3))
    assert (done.code, len(stored(project))) == (2, 1)
    assert "the batched request errored: boom" in reasons(done)


def test_each_batch_fits_under_what_is_left_of_the_cap(project, api):
    api.respond = lambda body: api.answer(body, output_tokens=6000)
    done = batch(many(project, 12), "--max-cost", "0.25")
    spent = len(api.requests) * (1000 * 1e-6 + 6000 * 5e-6)
    assert (done.code, len(api.batches) > 1, 0.2 < spent <= 0.25) == (2, True, True)


def test_a_damaged_or_unknown_record_is_named(project, api):
    unfinished(till(project))
    [record] = records(project)
    api.batches.clear()
    assert f"delete .speclint/batches/{record.name}" in batch(project).err
    record.write_text("{")
    assert f"{record.name} is damaged" in batch(project).err
    assert api.batches == {}


def test_the_clouds_have_no_batches(project, api):
    done = batch(till(project), "--provider", "bedrock")
    assert (done.code, api.calls) == (2, [])
    assert "not offered by bedrock" in done.err
