"""The parsers that speclint wrote itself, each with a sample to start from."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from speclint.engine import baseline, suppressions
from speclint.fs.decoding import decode
from speclint.fs.view import View
from speclint.judge import verdict_file
from speclint.languages.ruby.rails import reader as routes_reader
from speclint.model.errors import SpeclintError
from speclint.model.settings import Settings
from speclint.skills.studio.catalog import read_catalog
from speclint.skills.studio.rubric import read_rubric
from speclint.skills.studio.specs import read_cases
from speclint.workspace import Workspace


class Parser(NamedTuple):
    read: Callable[[bytes, Path], object]  # it may raise SpeclintError, and nothing else
    pattern: str  # of real files that it reads
    sample: str


def _suppressions(data: bytes, _: Path) -> object:
    comments = [decode(path, data).whole() for path in ("a.rb", "a.md")]
    found = [suppression for comment in comments for suppression in suppressions.parse(comment)]
    assert all(suppression.span.source.whole().contains(suppression.span) for suppression in found)
    assert all("speclint" in suppression.span.text for suppression in found)
    return found


def _routes(data: bytes, scratch: Path) -> object:
    path = "config/routes.rb"
    (scratch / "config").mkdir(exist_ok=True)
    (scratch / path).write_bytes(data)
    document = routes_reader.read(path, Workspace(View(str(scratch)), Settings()))
    return document and [route.row() for route in document.table.routes]


def _verdicts(data: bytes, scratch: Path) -> object:
    """Storing an answer must lose no other, however damaged the file is."""
    (scratch / verdict_file.NAME).write_bytes(data)
    before = verdict_file.load(str(scratch)).answers
    new = verdict_file.Answer("a new key", "rule", "pass", "Because.", "", "fuzz")
    verdict_file.store(str(scratch), [new])
    assert verdict_file.load(str(scratch)).answers.keys() == {*before, new.key}
    return before


def _baseline(data: bytes, scratch: Path) -> object:
    file = scratch / "baseline.json"
    file.write_bytes(data)
    entries = baseline.load(str(file))
    baseline.save(str(file), entries)
    try:
        assert baseline.load(str(file)) == sorted(entries)
    except SpeclintError as error:
        raise AssertionError("what was saved cannot be loaded") from error
    return entries


PARSERS = {
    "suppressions": Parser(
        _suppressions,
        "",
        "boil # speclint: ignore[rotten-green, naming-lies] a reason # noqa\n"
        "<!-- speclint: ignore-file[skill-name] another -->\n",
    ),
    "routes": Parser(
        _routes,
        "config/routes.rb",
        """Rails.application.routes.draw do
  concern(:notable) { resources :notes, only: %i[index create] }
  namespace :api, defaults: { format: :json } do
    resources :kilns, param: :code, shallow: true, concerns: :notable do
      member { post :fire }
      resource :door, except: [:new]
    end
  end
  %w[a b].each { |page| get "/#{page}(/:id)" => "pages##{page}", as: page }
  match "*rest", to: redirect("/"), via: :all if ENV["CATCH"]
  devise_for :users, path: "account", skip: [:passwords]
  mount Shop::Engine, at: "/shop"
  root "kilns#index"
end
""",
    ),
    "specs": Parser(
        lambda data, _: read_cases(decode("spec.md", data)),
        "*Framework/skills/*/*.md",
        "### Case 1: Cold\n\n**Fixture:**\n- **Kettle:** empty\n\n**Input:** `/boil`\n\n"
        "**Expected behavior:**\n1. It fills it.\n\n**Assertions:**\n- [ ] It asks first\n",
    ),
    "rubrics": Parser(
        lambda data, _: read_rubric(decode("rubric.md", data)).skills,
        "quality-rubric.md",
        "## Skills\n\n### `brew`\n\n| Metric | Criteria |\n|---|---|\n"
        "| **B1 — Asks** | It asks \\| waits |\n| **B2 — Ends** | It names a verdict |\n",
    ),
    "catalogs": Parser(
        lambda data, _: read_catalog(decode("catalog.yaml", data)).skills,
        "catalog.yaml",
        "version: 2\nskills:\n  - &a {name: boil, spec: boil.md}\n  - <<: *a\n    name: pour\n",
    ),
    "verdicts": Parser(
        _verdicts,
        verdict_file.NAME,
        '{"key": "a", "rule": "r", "verdict": "pass", "reason": "x", "evidence": "", "by": "m", '
        '"version": 1}\n{"key": "b", "rule": "r", "verdict": "fail", "reason": "x", "evidence": '
        '"", "by": "m", "version": 1, '
        '"findings": [{"kind": "k", "reason": "y", "evidence": "z"}]}\n',
    ),
    "baselines": Parser(
        _baseline,
        "speclint-baseline.json",
        '{"version": 1, "findings": [\n{"path": "a", "rule": "r", "fingerprint": "f"},\n'
        '{"path": "b", "rule": "r", "test": "t", "fingerprint": "g", "via": ["c"]}\n]}\n',
    ),
}
