"""All guessing about how to call a user's Python. It ends in a CallSpec."""
