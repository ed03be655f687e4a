"""Requests, sign-in helpers and HTTP clients."""

WORDS = {
    # Called as `name(verb, path, params, body, headers, options)`, and with a token. One whose name
    # ends in `_as_user` takes the user first.
    "api-requests": "api_call raw_api_call api_call_as_user",
    # Beside any helper with `sign_in`, `log_in`, `login` or `authenticate` in its name.
    "sign-in-helpers": "impersonate",
    "sign-out-helpers": "",
    "roles": """admin teacher student moderator supervisor volunteer manager editor customer
        instructor staff""",
    # Helpers that give the parsed body of the response, if their code is not in the project.
    "parsed-bodies": """json_parse json json_body json_response response_json parsed_body
        parsed_response body_json""",
    "http-clients": """Net::HTTP HTTParty Faraday RestClient HTTP HTTPX HTTPClient Excon Typhoeus
        Curl Down OpenURI""",
    # Helpers of gems that stub HTTP.
    "http-stub-helpers": "stub_http_request",
    # Gems that talk to an outside service.
    "service-clients": """Stripe Twilio Aws Azure Google Octokit Slack SendGrid Mailgun Postmark
        Braintree Geocoder Sentry Honeybadger Bugsnag Rollbar Redis Elasticsearch OpenAI
        Anthropic Pusher Resolv Socket TCPSocket Recaptcha""",
    # What a request spec may stub, beside Ruby's own classes, clients and gems.
    "boundaries": """Rails Logger I18n ActiveSupport ActionMailer ActiveStorage ActionCable Rack
        Flipper Sidekiq JWT OmniAuth Devise BCrypt""",
}
