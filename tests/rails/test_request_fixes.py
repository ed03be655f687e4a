import pytest

APP = {
    "config/routes.rb": """Rails.application.routes.draw do
      resources(:boats) { resources :trips }
      get "log.rss", to: "logs#show", as: :log, format: "rss"
    end""",
    "app/models/boat.rb": "class Boat < ApplicationRecord\nend\n",
    "app/models/trip.rb": "class Trip < ApplicationRecord\n  def to_param = code\nend\n",
    "db/schema.rb": """create_table "boats" do |t|
      t.string "name"
      t.float "draught"
      t.json "kit"
    end
    create_table "trips" do |t|
      t.string "code"
    end""",
}
SPEC = """RSpec.describe "Boats" do
  it "works" do
    boat, trip = create(:boat), create(:trip)
    {}
  end
end
"""
PATH = "spec/requests/boats_spec.rb"
WRITE = 'put "/boats/1"; '


@pytest.mark.parametrize(
    ("rule", "before", "after"),
    [
        ("literal-path", "get boats_url", 'get "/boats"'),
        ("literal-path", "get boat_path(7, format: :json, page: 2)", 'get "/boats/7.json?page=2"'),
        (
            "literal-path",
            "get boat_trip_path(boat, trip)",
            'get "/boats/#{boat.id}/trips/#{trip.to_param}"',
        ),
        ("literal-path", 'get boats_path(q: "a b")', None),
        ("literal-path", "get log_path(format: :rss)", 'get "/log.rss"'),
        ("literal-path", "get boat_path", None),
        ("literal-path", "get yachts_path", None),
        (
            "reload-assertions",
            WRITE + "expect(boat.name).to eq(x)",
            WRITE + "expect(boat.reload.name).to eq(x)",
        ),
        (
            "reload-assertions",
            WRITE + 'expect(boat.kit["a"]).to be(x)',
            WRITE + 'expect(boat.reload.kit["a"]).to be(x)',
        ),
        (
            "reload-assertions",
            WRITE + "expect(boat).to have_attributes(name: x)",
            WRITE + "expect(boat.reload).to have_attributes(name: x)",
        ),
        (
            "reload-assertions",
            'expect { put "/a" }.to change(boat, :name).to(x)',
            'expect { put "/a" }.to change { boat.reload.name }.to(x)',
        ),
        (
            "eql-for-numerics",
            WRITE + "expect(boat.draught).to eq 2",
            WRITE + "expect(boat.draught).to eql 2.0",
        ),
    ],
)
def test_fixes_are_unsafe_and_clear_their_findings(project, rule, before, after):
    project.write({**APP, PATH: SPEC.format(before)})
    assert project.run("check", "--select", rule, "--fix").code == 1
    assert (project.root / PATH).read_text() == SPEC.format(before)
    done = project.run("check", "--select", rule, "--fix", "--unsafe-fixes")
    assert (project.root / PATH).read_text() == SPEC.format(after or before)
    assert done.code == (after is None)


def test_a_stale_check_that_nothing_changed_is_an_error(project):
    body = 'expect { put "/a" }.not_to change { boat.name }; expect(trip.code).to eq(x)'
    project.write({**APP, PATH: SPEC.format(body)})
    findings = project.run("check", "--output-format", "json").json["findings"]
    assert [
        finding["severity"] for finding in findings if finding["rule"] == "reload-assertions"
    ] == [
        "error",
        "warning",
    ]


def test_a_reload_that_runs_only_once_is_told_to_use_a_block(project):
    body = 'expect { put "/a" }.not_to change(boat.reload, :name)'
    project.write({**APP, PATH: SPEC.format(body)})
    done = project.run("check", "--select", "reload-assertions", "--output-format", "json")
    assert [finding["help"] for finding in done.json["findings"]] == [
        "Give `change` a block, so that it reloads each time"
    ]


def test_a_cached_verdict_follows_the_schema(project):
    project.write({**APP, PATH: SPEC.format(WRITE + "expect(boat.draught).to eq(2)")})
    assert project.run("check", "--select", "eql-for-numerics").code == 1
    project.write({"db/schema.rb": APP["db/schema.rb"].replace("float", "decimal")})
    assert project.run("check", "--select", "eql-for-numerics").code == 0
