"""The REST server and inspector page."""
