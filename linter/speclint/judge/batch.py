"""Requests through the Message Batches API, with a record that lets a killed run resume."""

import json
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

from speclint.fs.atomic import write_atomically
from speclint.fs.ignores import make_ignored_folder
from speclint.judge.backends.base import Reply
from speclint.judge.budget import worst_cost
from speclint.judge.client import CallError, Client
from speclint.judge.evidence import is_given
from speclint.judge.prices import Price, price_of
from speclint.judge.prompt import QuestionRequest
from speclint.model.errors import SpeclintError
from speclint.model.results import Excerpt, Question

FOLDER = os.path.join(".speclint", "batches")
VERSION = 1
# Well inside the API's limits of 100,000 requests and 256 MB.
_MOST_REQUESTS = 10_000
_MOST_BYTES = 100 * 1024 * 1024
_LONGEST_POLL_SECONDS = 30

T = TypeVar("T")
Take = Callable[[Sequence[Question], Reply | CallError, str], None]


class Pending(NamedTuple):
    """A batch whose answers are not stored yet. It is recorded before it is sent."""

    path: str
    model: str
    requests: dict[str, list[Question]]  # by `custom_id`
    id: str = ""  # empty if the run died before the API's reply
    after: str = ""  # the newest batch of the account at that time

    @property
    def keys(self) -> set[str]:
        return {question.key for group in self.requests.values() for question in group}


def pending_for(root: str, keys: Collection[str]) -> list[Pending]:
    """The recorded batches that hold any of these questions."""
    folder = os.path.join(root, FOLDER)
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) and _is_own(root) else []
    found = (_load(os.path.join(folder, name)) for name in names if name.endswith(".json"))
    return [batch for batch in found if not batch.keys.isdisjoint(keys)]


class Batches:
    """`take` gets each reply, and `save` must store them all: the record is deleted after it."""

    def __init__(
        self,
        client: Client,
        root: str,
        take: Take,
        save: Callable[[], None],
        say: Callable[[str], None],
    ) -> None:
        self._say = say
        self._client = client
        self._api = client.api.sdk.messages.batches
        self._root = root
        self._take = take
        self._save = save

    def send(self, requests: Sequence[QuestionRequest]) -> None:
        """In as many batches as it takes for each one's worst cost to fit under the cap."""
        left = list(requests)
        try:
            while left:
                if not (count := self._fitting(left)):
                    raise self._client.budget.over_cap()
                self.collect(self._submit(left[:count]))
                left = left[count:]
        except CallError as error:
            for request in left:
                self._take(request.questions, error, self._client.options.model)

    def collect(self, pending: Pending) -> None:
        """Waits for a batch, and hands over its replies. Raises CallError, and keeps the record."""
        for name in [pending.id] if pending.id else self._candidates(pending):
            try:
                if self._read(name, pending):
                    break
            except CallError as error:
                if error.status == 404:
                    unknown = f"the API does not know batch {name}: it was deleted, or is another"
                    shown = os.path.relpath(pending.path)
                    raise CallError(f"{unknown} account's; delete {shown} to give it up") from None
                raise CallError(f"{error}; run again to resume batch {name}") from None
        self._save()
        with suppress(FileNotFoundError):
            os.unlink(pending.path)

    def _fitting(self, requests: Sequence[QuestionRequest]) -> int:
        budget, size = self._client.budget, _MOST_BYTES
        money, most = budget.left, min(_MOST_REQUESTS, budget.request_cap - budget.requests)
        for count, (_, prompt, _) in enumerate(requests[:most]):
            money -= worst_cost(prompt, prompt.max_tokens, self._client.price)
            size -= len(json.dumps(prompt))
            if money < 0 or size < 0:
                return count
        return min(len(requests), most)

    def _call(self, call: Callable[[], T], repeatable: bool = True) -> T:
        return self._client.retried(lambda: self._client.api.guarded(call), repeatable)

    def _submit(self, requests: Sequence[QuestionRequest]) -> Pending:
        client = self._client
        named = {_digest(q.key for q in request.questions): request for request in requests}
        path = os.path.join(self._root, FOLDER, f"{_digest(named)}.json")
        questions = {name: list(request.questions) for name, request in named.items()}
        newest = next(iter(self._newest()), None)
        pending = Pending(path, client.options.model, questions, after=newest.id if newest else "")
        _record(self._root, pending)
        params = client.api.params
        body = [{"custom_id": name, "params": params(sent.prompt)} for name, sent in named.items()]
        client.budget.requests += len(body)
        try:
            batch = self._call(lambda: self._api.create(requests=body), repeatable=False)
        except CallError as error:
            if 400 <= error.status < 500:
                os.unlink(path)
            if error.status == 404:
                raise CallError("the endpoint has no Message Batches API; use --judge") from None
            raise
        if not isinstance(getattr(batch, "id", None), str):
            raise CallError("the endpoint's reply is not a batch")
        pending = pending._replace(id=batch.id)
        _record(self._root, pending)
        self._say(f"Sent batch {batch.id}. If this run stops, the same command resumes it.")
        return pending

    def _newest(self) -> list[Any]:
        """Not every gateway lists batches. That matters only to a run that dies while sending."""
        try:
            return list(self._api.list(limit=100).data)
        except Exception:
            return []

    def _candidates(self, pending: Pending) -> Iterator[str]:
        """Batches of the right size that appeared since the record was written."""
        for batch in self._call(lambda: list(self._api.list(limit=100).data)):
            if batch.id == pending.after:
                return
            if sum(_counts(batch).values()) == len(pending.requests):
                yield batch.id

    def _read(self, name: str, pending: Pending) -> bool:
        """Whether that batch is the pending one."""
        client, total, delay = self._client, len(pending.requests), 0.25
        while True:
            batch = self._call(lambda: self._api.retrieve(name))
            client.on_progress(total - _counts(batch).get("processing", total), total)
            if getattr(batch, "processing_status", None) == "ended":
                break
            client.pause(delay := min(delay * 2, _LONGEST_POLL_SECONDS))
        if not getattr(batch, "results_url", None):
            self._say(f"The results of batch {name} have expired, so its questions are open again.")
            return bool(pending.id)
        lines = self._call(lambda: list(self._api.results(name)))
        results = {getattr(line, "custom_id", ""): getattr(line, "result", None) for line in lines}
        if not pending.id and results.keys() != pending.requests.keys():
            return False
        listed = price_of(pending.model, client.options.price)
        price = listed.halved() if listed else client.price
        for custom_id, questions in pending.requests.items():
            self._take(questions, self._reply(results.get(custom_id), price), pending.model)
        return True

    def _reply(self, result: Any, price: Price) -> Reply | CallError:
        outcome = getattr(result, "type", "is missing")
        if outcome != "succeeded":
            cause = getattr(getattr(getattr(result, "error", None), "error", None), "message", "")
            return CallError(f"the batched request {outcome}{f': {cause}' if cause else ''}")
        reply = self._client.api.read(getattr(result, "message", None))
        reply = reply._replace(cost=price.of(reply.usage))
        self._client.budget.charge(reply.usage, reply.cost)
        return reply


def _counts(batch: Any) -> dict[str, int]:
    counts = getattr(batch, "request_counts", None)
    given = counts.to_dict() if counts is not None else {}
    return {name: count for name, count in given.items() if isinstance(count, int)}


def _digest(words: Iterable[str]) -> str:
    return sha256(" ".join(words).encode()).hexdigest()[:32]


def _is_own(root: str) -> bool:
    """A repository could link the folder to somewhere else."""
    expected = os.path.join(os.path.realpath(root), FOLDER)
    return os.path.realpath(expected) == expected


def _record(root: str, pending: Pending) -> None:
    if not _is_own(root):
        raise SpeclintError(f"cannot record the batch: {FOLDER} is a link")
    requests = {name: list(map(_encode, group)) for name, group in pending.requests.items()}
    fields = {"version": VERSION, "id": pending.id, "after": pending.after, "model": pending.model}
    try:
        os.makedirs(os.path.join(root, FOLDER), exist_ok=True)
        make_ignored_folder(os.path.join(root, ".speclint"))
        write_atomically(pending.path, json.dumps({**fields, "requests": requests}).encode())
    except OSError as error:
        raise SpeclintError(f"cannot record the batch in {FOLDER}: {error.strerror}") from None


def _encode(question: Question) -> dict[str, Any]:
    """What it takes to check an answer, even if the test has changed by then."""
    texts = [
        (excerpt.path, excerpt.text)
        for excerpt in (*question.excerpts, *question.evidence)
        if not is_given(excerpt)
    ]
    fields = {"key": question.key, "rule": question.rule, "excerpts": texts}
    return {
        **fields,
        "choices": question.choices,
        "kinds": question.kinds,
        "secrets": question.secrets,
    }


def _decode(fields: dict[str, Any]) -> Question:
    excerpts = tuple(
        Excerpt(f"{n}/{path}", 1, str(text), "")
        for n, (path, text) in enumerate(fields["excerpts"])
    )
    question = Question(str(fields["key"]), str(fields["rule"]), "", "", "", excerpts)
    choices, kinds = (tuple(map(str, fields[name])) for name in ("choices", "kinds"))
    secrets = tuple(map(str, fields.get("secrets", ())))
    return question._replace(choices=choices, kinds=kinds, secrets=secrets)


def _load(path: str) -> Pending:
    shown = os.path.join(FOLDER, os.path.basename(path))
    try:
        if os.path.islink(path) or not os.path.isfile(path):
            raise ValueError
        with open(path, "rb") as file:
            fields = json.load(file)
        if fields["version"] > VERSION:
            raise SpeclintError(f"{shown} was written by a newer speclint; upgrade to resume it")
        requests = {name: list(map(_decode, group)) for name, group in fields["requests"].items()}
        return Pending(path, str(fields["model"]), requests, str(fields["id"]), fields["after"])
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise SpeclintError(f"{shown} is damaged; delete it to send its questions again") from None
