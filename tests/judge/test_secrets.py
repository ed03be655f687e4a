"""What is masked before it leaves the machine."""

import json

import pytest

from speclint.judge.secrets import masker
from support.judged import CONFIG, exported

NOISE = "q8Zr3Lm0Xv7Tn2Kd9Wb4Hs6Yc1Pf5Gj3Ue7A"


@pytest.mark.parametrize(
    ("form", "secret"),
    [
        ("use('{}')", "ghp_" + NOISE),
        ("use('{}')", "sk-ant-" + "api03-" + "a" * 30),
        ("use('{}')", "sk_live_" + "abcdefgh1234"),
        ("use('{}')", "xoxb-" + "1234567890-abcdefghij"),
        ("use('{}')", "eyJhbGciOiJI" + ".eyJzdWIiOiIx.c2ln"),
        ("use('{}')", NOISE),
        ("use('{}')", "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b"),
        ("url = 'postgres://app:{}@db/x'", "hunter"),
        ("url = 'redis://:{}@db:6379/0'", "p@ss$w{rd/7"),
        ("'Authorization' => 'Bearer {}'", "abc123def456ghi"),
        ("password: '{}'", "hunter2!"),
        ("password: '{}'", "correct-horse"),
        ("passphrase = '{}'", "correct horse battery"),
        ("DB_PASS = '{}'", "hunter"),
        ("let(:api_key) {{ '{}' }}", "a1b2c3d4"),
        ("let(:api_key) do\n  '{}'\nend", "a1b2c3d4"),
        ("token: Final[str] = (\n    '{}'\n)", "a1b2c3d4"),
        ("const apiKey =\n  '{}';", "a1b2c3d4"),
        ('ENV["APP_SECRET"] = "{}"', "S3cr3tValue"),
        ('setenv("APP_SECRET",\n "{}")', "swordfish"),
        ('with("API_TOKEN").and_return("{}")', "swordfish"),
        ("fill_in 'Password', with: '{}'", "hunter2!"),
        ("export ACCESS_TOKEN={}\n", "a1b2c3d4e5"),
        ("DB_PASSWORD={}\n", "swordfish"),
        ("login --password {} now", "hunter2!"),
        (
            "-----BEGIN RSA PRIVATE" + " KEY-----\n{}\n-----END",
            "MIIBOgIBAAJBAK\n  abcdefghijklmnop",
        ),
    ],
)
def test_secrets_are_masked_wherever_they_recur(form, secret):
    text = f"{form.format(secret)} == '{secret}'"
    assert masker([text])(text) == f"{form.format('[SECRET-1]')} == '[SECRET-1]'"


@pytest.mark.parametrize(
    "text",
    [
        "password: 'password'",
        "token: user.confirmation_token",
        'def test_token():\n    """Expires in 1h."""',
        "token_type: 'bearer'",
        "send(token, 'X-Trace-1')",
        "expect(errors[:password]).to eq(['is too short'])",
        'headers = { "Authorization" => "Bearer #{token}" }',
        'url = f"postgres://app:{password}@db"',
        "get 'http://shop.test:3000/users/ann@example.org'",
        "def test_returns_404_when_the_v2_token_is_older_than_30_days(self):",
        "id = '123e4567-e89b-12d3-a456-426614174000'",
        "get '/api/v1/accounts/123/statuses/456/reblogs'",
        "Admin2FactorAuthenticationV2ControllerTest",
    ],
)
def test_ordinary_code_is_left_readable(text):
    assert masker([text])(text) == text


def test_a_password_that_is_a_common_word_leaves_names_alone():
    text = "def test_login():\n    test.login(password='test')"
    assert masker([text])(text) == text.replace("'test'", "'[SECRET-1]'")


def test_a_secret_that_a_message_cuts_short_is_masked():
    mask = masker(["token = 'madeup-7k2q9x4z'"])
    assert mask("Is `use('madeup-7k2…` sound?") == "Is `use('[SECRET-1]…` sound?"


PYTHON = """
import pytest
from unittest import mock
from bank import Vault

PHRASE = "madeup-constant"

def sign_in(name, password):
    return Vault().open(name, password)

@pytest.fixture
def given():
    return "madeup-fixture"

{}
def test_opens(given, monkeypatch, word=None):
    value = "madeup-local"
    {}
    assert Vault().owner == "plain-owner"
"""
RUBY = """
RSpec.describe Vault do
  let(:given) {{ "madeup-let" }}
  def sign_in(name, password) = Vault.new.open(name, password)

  it "opens" do
    value = "madeup-local"
    {}
    expect(Vault.new.owner).to eq("plain-owner")
  end
end
"""


PRODUCTION = {
    "bank.py": "class Vault:\n    def lock(self, by: dict[str, int], password): pass\n",
    "lib/vault.rb": "class Vault\n  def lock(by, password = nil); end\nend\n",
}


def masked(project, path, code):
    project.write({**PRODUCTION, "speclint.toml": CONFIG, path: code})
    [question] = exported(project)
    text = json.dumps(question["excerpts"])
    assert "plain-owner" in text
    return text


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ("Vault(password=value)", "madeup-local"),
        ("Vault(password=given)", "madeup-fixture"),
        ("Vault(password=PHRASE)", "madeup-constant"),
        ("Vault({'api_key': value})", "madeup-local"),
        ("Vault().token = value", "madeup-local"),
        ("Vault(secret=given if Vault.ready else value)", "madeup-local"),
        ("name, password = 'ann', 'madeup-unpacked'", "madeup-unpacked"),
        ("sign_in('ann', 'madeup-argument')", "madeup-argument"),
        ("Vault().lock({}, value)", "madeup-local"),
        ("monkeypatch.setenv('API_TOKEN', value)", "madeup-local"),
        ("mock.patch('bank.read_token', return_value=value).start()", "madeup-local"),
        ("Vault(password=f'{value}!')", "madeup-local"),
        ("Vault(password=value + '!')", "madeup-local"),
        ("Vault(auth=('ann', 'madeup-7k2q'))", "madeup-7k2q"),
        ("for token in ['madeup-looped']: Vault().open(token)", "madeup-looped"),
        ("other = 'madeup-\\x41' 'madeup-joined'; Vault(token=other)", "madeup-joined"),
    ],
)
def test_a_python_literal_is_masked_by_where_it_flows(project, line, secret):
    assert secret not in masked(project, "test_vault.py", PYTHON.format("", line))


def test_a_parameter_is_masked_by_where_it_flows(project):
    table = "@pytest.mark.parametrize('word', ['madeup-row'])"
    code = PYTHON.format(table, "Vault(password=word)").replace("=None", "")
    assert "madeup-row" not in masked(project, "test_vault.py", code)


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ("Vault.new(password: value)", "madeup-local"),
        ("Vault.new(password: given)", "madeup-let"),
        ("Vault.new.lock('ann', value)", "madeup-local"),
        ("ENV['API_TOKEN'] = value", "madeup-local"),
        ("Vault.new.token = value", "madeup-local"),
        ("sign_in('ann', 'madeup-argument')", "madeup-argument"),
        ("allow(Bank).to receive(:api_key) { value }", "madeup-local"),
        ("allow(ENV).to receive(:fetch).with('API_TOKEN').and_return(given)", "madeup-let"),
        ("Vault.new(secret: %q(madeup-percent))", "madeup-percent"),
        ("password = <<~KEY\n      swordfish\n    KEY", "swordfish"),
        ("Vault.new(passwords: %w[swordfish marlin])", "marlin"),
        ("Vault.new(password: :madeup7k2q)", "madeup7k2q"),
        ('Vault.new(password: "#{value}!")', "madeup-local"),
        ("%w[madeup-looped].each { |token| Vault.new.open(token) }", "madeup-looped"),
        ("private_key = <<~KEY\n      madeup-heredoc\n    KEY", "madeup-heredoc"),
    ],
)
def test_a_ruby_literal_is_masked_by_where_it_flows(project, line, secret):
    assert secret not in masked(project, "spec/vault_spec.rb", RUBY.format(line))


def test_a_masked_line_is_evidence_and_its_secret_is_not_stored(project):
    masked(project, "spec/vault_spec.rb", RUBY.format("Vault.new(password: value)"))
    [question] = exported(project)
    answer = {"key": question["key"], "verdict": "fail", "reason": "It is madeup-local."}
    answer["evidence"] = 'value = "[SECRET-1]"'
    assert project.run("judge", "import", stdin=json.dumps(answer)).code == 0
    assert "madeup" not in project.read("speclint-verdicts.jsonl")
    assert project.findings() == [("real-total", "spec/vault_spec.rb", 6)]
