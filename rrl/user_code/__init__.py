"""The one loader of a user's Python, be it an environment, a regressor, an agent or a function."""
