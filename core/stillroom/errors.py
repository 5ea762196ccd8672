"""The errors that Stillroom raises on purpose. Each message names the cause and the remedy."""


class StillroomError(Exception):
    """The base of every error below."""


class InputError(StillroomError, ValueError):
    """An argument is wrong. Nothing was changed."""


class NotFoundError(StillroomError, LookupError):
    """No such id or path is visible in this space."""


class ConfigError(StillroomError, ValueError):
    """The config is wrong, or does not fit the store that it names."""


class PluginError(StillroomError):
    """A plugin failed to load or broke its contract."""


class StoreError(StillroomError):
    """The store could not be read or written."""


class ModelError(StillroomError):
    """A model could not be loaded, or its service failed."""
