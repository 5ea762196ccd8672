"""Contract tests, one class per stage, for plugins to subclass."""
