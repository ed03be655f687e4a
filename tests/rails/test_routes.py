import pytest


def drawn(project, body, files=None):
    project.write(
        {"config/routes.rb": f"Rails.application.routes.draw do\n{body}\nend\n", **(files or {})}
    )
    return listed(project)


def listed(project, *args):
    done = project.run("routes", *args, "--output-format", "json")
    assert done.code == 0, done.err
    return [
        "{name} {verb} {path} {controller}#{action}".format(**row) + " ?" * ("conditional" in row)
        for row in done.json["routes"]
    ]


CASES = {
    "resources :boats, except: %i[new destroy], param: :slug": """
        boats GET /boats boats#index
        None POST /boats boats#create
        edit_boat GET /boats/:slug/edit boats#edit
        boat GET /boats/:slug boats#show
        None PATCH /boats/:slug boats#update
        None PUT /boats/:slug boats#update""",
    "resource :profile, only: %i[new create], path: 'me', path_names: {new: 'start'} do\n"
    "get :card end": """
        card_profile GET /me/card profiles#card
        new_profile GET /me/start profiles#new
        profile POST /me profiles#create""",
    "namespace(:admin) { resources(:sheep, only: :index) { post :shear, on: :member } }": """
        shear_admin_sheep POST /admin/sheep/:id/shear admin/sheep#shear
        admin_sheep_index GET /admin/sheep admin/sheep#index""",
    "scope('(:locale)', module: :shop, as: :shop) { root 'home#show'; get 'help/faq' }": """
        shop_root GET /(:locale) shop/home#show
        shop_help_faq GET (/:locale)/help/faq shop/help#faq""",
    "resources(:boats, only: [], shallow: true) { resources :trips, only: %i[index show] }": """
        boat_trips GET /boats/:boat_id/trips trips#index
        trip GET /trips/:id trips#show""",
    "concern(:noted) { |o| resources :notes, o }\n"
    "resources(:people, only: []) { concerns :noted, only: :index }": """
        person_notes GET /people/:person_id/notes notes#index""",
    "match 'ping' => 'health#ping', via: %i[get head]\n"
    "match '*rest', to: 'errors#lost', via: :all": """
        ping GET /ping health#ping
        ping HEAD /ping health#ping
        None  /*rest errors#lost""",
    "get 'old', to: redirect('/new')\nmount Queue::Web => '/queue'": """
        old GET /old None#None
        None  /queue None#None""",
    "{a: 'x', b: 'y'}.each { |name, page| next if name == :b\n"
    'get "#{name}/:id", to: "pages##{page}" }': """
        None GET /a/:id pages#x""",
    "if Flags.beta? then get 'a', to: 'a#new' else get 'b', to: 'a#old' end\n"
    "get 'c', to: 'a#c' if false": """
        a GET /a a#new ?
        b GET /b a#old ?""",
    "namespace(:logs) { get :daily }": "logs_daily GET /logs/daily logs#daily",
    "with_options(only: :index) { |list| list.resources :boats }": "boats GET /boats boats#index",
}


@pytest.mark.parametrize("body", CASES)
def test_routes_are_spelt_as_rails_spells_them(project, body):
    assert drawn(project, body) == [line.strip() for line in CASES[body].strip().split("\n")]


def test_draw_inflections_and_api_only(project):
    files = {
        "config/routes/plants.rb": "draw :plants\nresources :cacti, except: %i[update destroy]\n",
        "config/application.rb": "config.api_only = true\n",
        "config/initializers/inflections.rb": "inflections { |i| i.irregular 'cactus', 'cacti' }\n",
    }
    assert drawn(project, "draw :plants", files) == [
        "cacti GET /cacti cacti#index",
        "None POST /cacti cacti#create",
        "cactus GET /cacti/:id cacti#show",
    ]


def test_devise_draws_the_routes_of_the_models_modules(project):
    model = "class User < ApplicationRecord\n  devise :database_authenticatable, :lockable\nend\n"
    body = """devise_for :users, skip: :unlocks, path_names: {sign_in: 'login'},
      controllers: {sessions: 'doors'}"""
    assert drawn(project, body, {"app/models/user.rb": model}) == [
        "new_user_session GET /users/login doors#new",
        "user_session POST /users/login doors#create",
        "destroy_user_session DELETE /users/sign_out doors#destroy",
    ]


def test_an_engines_routes_lie_under_its_mount(project):
    files = {
        "config/application.rb": "",
        "engines/shop/config/routes.rb": "Shop::Engine.routes.draw do\n"
        "resources :carts, only: :show\nend",
        "engines/shop/lib/shop/engine.rb": "module Shop\n class Engine < Rails::Engine\n"
        "isolate_namespace Shop\n end\nend",
        "engines/shop/spec/requests/carts_spec.rb": "describe('Carts') {\n"
        "it('shows') { get shop.cart_path(1) } }",
    }
    assert drawn(project, "mount Shop::Engine, at: '/store'", files) == [
        "cart GET /store/carts/:id shop/carts#show",
        "shop  /store None#None",
    ]
    [test] = project.run("grade", "engines", "--output-format", "json").json["tests"]
    assert test["route"]["path"] == "/store/carts/:id"


def test_what_cannot_be_read_is_left_out_and_named(project):
    body = "scope(ENV['PREFIX']) { resources :boats }\nlocalized { resources :trips }\nget 'a/b'"
    assert drawn(project, body) == ["a_b GET /a/b a#b"]
    done = project.run("routes")
    assert done.out.split("\n")[1].split() == ["a_b", "GET", "/a/b", "a#b"]
    assert "config/routes.rb:2: could not follow" in done.err
    assert "config/routes.rb:3: could not follow" in done.err


def test_routes_that_never_end_are_refused(project, monkeypatch):
    monkeypatch.setattr("speclint.languages.ruby.rails.routes.interpreter._MAX_STEPS", 2000)
    project.write({"config/routes.rb": "def more = [1, 2].each { more }\nmore\n"})
    done = project.run("routes")
    assert (done.code, done.out) == (2, "")
    assert "more than 2,000 steps" in done.err


@pytest.mark.parametrize(
    ("root", "message"), [(".", "no Rails application"), ("nope", "no such file")]
)
def test_a_folder_without_routes_is_an_error(project, root, message):
    done = project.run("routes", root)
    assert (done.code, done.err.count("\n")) == (2, 1)
    assert message in done.err


@pytest.mark.parametrize(
    ("call", "action"),
    [
        ("get '/boats/new'", "new"),
        ('get "/boats/#{boat.id}.json?full=1"', "show"),
        ("put boat_path(boat)", "update"),
        ("post boats_url + '?draft=1'", "create"),
        ("get 'http://www.example.com/years/2020/'", "year"),
        ("get '/years/soon'", "named"),
        ('get "/years/#{year}"', None),
        ("get somewhere", None),
        ("delete '/boats'", None),
    ],
)
def test_requests_resolve_or_stay_unknown(project, call, action):
    routes = r"""resources :boats
      get 'years/:n', to: 'boats#year', n: /\d+/
      get 'years/:n', to: 'boats#named'"""
    project.write(
        {
            "config/routes.rb": f"Rails.application.routes.draw do\n{routes}\nend\n",
            "spec/requests/a_spec.rb": f"describe('A') {{ it('b') {{ {call} }} }}\n",
        }
    )
    [test] = project.run("grade", "spec", "--output-format", "json").json["tests"]
    assert (test["route"] and test["route"]["action"]) == action
