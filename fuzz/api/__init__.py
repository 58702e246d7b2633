"""Fuzzes the REST API with schemathesis, on a scratch server that holds real things."""
