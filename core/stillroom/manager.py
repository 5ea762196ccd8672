"""One `Stillroom`'s plugins: loading those that the config names, and calling their hooks."""

import threading
from typing import Any

import pluggy
from attrs import frozen

from stillroom import discovery, options
from stillroom.config import Choice, Config
from stillroom.errors import PluginError, StillroomError
from stillroom.hooks import REQUIRED, Hooks


@frozen
class Call:
    """One plugin's implementation of one hook."""

    _implementation: pluggy.HookImpl
    title: str
    """Names the plugin and its distribution."""

    def __call__(self, **arguments: Any) -> Any:
        hook = self._implementation
        try:
            return hook.function(*[arguments[name] for name in (*hook.argnames, *hook.kwargnames)])
        except StillroomError:
            raise
        except Exception as error:
            raise PluginError(f"The {self.title} failed: {type(error).__name__}: {error}") from error

    def each(self, expected: int, kind: Any, /, **arguments: Any) -> list[Any]:
        """Call a hook that gives one answer of this kind per item."""
        answers = self.many(kind, **arguments)
        if len(answers) != expected:
            raise self.broken(f"{len(answers)} answers for {expected} items")
        return answers

    def many(self, kind: Any, /, **arguments: Any) -> list[Any]:
        """Call a hook that gives a list of this kind."""
        answers = self(**arguments)
        if not isinstance(answers, list | tuple) or not all(isinstance(answer, kind) for answer in answers):
            raise self.broken(f"something other than a list of {getattr(kind, '__name__', kind)}")
        return list(answers)

    def broken(self, what: str) -> PluginError:
        return PluginError(f"The {self.title} broke its contract: it returned {what}. Run its contract test.")


class Manager:
    """Checks at once the plugins that the config names, and loads the defaults when first needed."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self._pluggy = pluggy.PluginManager("stillroom")
        self._pluggy.add_hookspecs(Hooks)
        self._lock = threading.RLock()
        self._loaded: dict[str, list[tuple[object, str]]] = {}
        self._calls: dict[tuple[str, str], list[Call]] = {}
        for stage, chain in config.items():
            if any(choice.place for choice in chain):
                self._load(stage)

    def calls(self, stage: str, hook: str) -> list[Call]:
        """Return a stage's implementations of a hook, in the config's order."""
        if (stage, hook) not in self._calls:
            chain = self._load(stage)
            offered = getattr(self._pluggy.hook, hook).get_hookimpls()
            found = [Call(each, title) for plugin, title in chain for each in offered if each.plugin is plugin]
            self._calls[stage, hook] = found
        return self._calls[stage, hook]

    def close(self) -> None:
        self._pluggy.hook.close()

    def _load(self, stage: str) -> list[tuple[object, str]]:
        with self._lock:
            if stage not in self._loaded:
                self._loaded[stage] = [self._register(choice) for choice in self.config[stage]]
            return self._loaded[stage]

    def _register(self, choice: Choice) -> tuple[object, str]:
        plugin, title = choice.instance, f"{choice.stage} plugin {choice.use!r}"
        if plugin is None:
            found = discovery.find(choice.stage, choice.use, choice.place)
            place = f"{title} ({choice.place})" if choice.place else title
            plugin, title = options.build(found.load(), choice.options, place), str(found)
        try:
            if not self._pluggy.is_registered(plugin):
                self._pluggy.register(plugin, f"{title} {id(plugin)}")
            elif not any(plugin is each for each in self._pluggy.get_plugins()):
                raise PluginError(f"The {title} is in the config twice with the same options. Remove one.")
            self._pluggy.check_pending()
        except pluggy.PluginValidationError as error:
            raise PluginError(f"The {title} does not fit the hook specs: {error}") from error
        offered = {caller.name for caller in self._pluggy.get_hookcallers(plugin) or ()}
        if missing := [hook for hook in REQUIRED[choice.stage] if hook not in offered]:
            raise PluginError(f"The {title} lacks the hook {missing[0]}. Define it, marked with @hookimpl.")
        return plugin, title
