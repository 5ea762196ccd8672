"""Compare and tune configs on your own cases, and start a plugin."""
