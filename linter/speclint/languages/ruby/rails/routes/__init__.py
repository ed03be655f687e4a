"""`config/routes.rb`, as the table that Rails would draw from it."""
