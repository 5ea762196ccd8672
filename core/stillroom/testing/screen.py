"""What every screen must do."""

from typing import Any

import pytest

from stillroom.records import Sensitivity


class ScreenContract:
    """Subclass this, and override `plugin`, and `secret` if the screen does not mask that one."""

    @pytest.fixture
    def plugin(self) -> Any:
        raise NotImplementedError

    @pytest.fixture
    def secret(self) -> str | None:
        """A value that the screen masks; None for a screen that only labels."""
        return "AKIA" + "Q7RZ2M4XW9TB5KDN"

    @pytest.fixture
    def texts(self, secret: str | None) -> list[str]:
        return ["The kettle is new.", f"Deploy with {secret} today.", "", "茶在柜子里 🎈\n", "Write to ana@example.org"]

    def test_answers_each_text_as_it_would_alone(self, plugin: Any, texts: list[str]) -> None:
        assert plugin.screen(texts=texts) == [plugin.screen(texts=[text])[0] for text in texts]
        assert plugin.screen(texts=[]) == []

    def test_leaves_ordinary_text_alone(self, plugin: Any) -> None:
        text = "  The kettle is new.\r\n茶在柜子里。"
        (result,) = plugin.screen(texts=[text])
        assert (result.text, result.sensitivity, result.findings) == (text, Sensitivity.NONE, ())

    def test_gives_known_sensitivities(self, plugin: Any, texts: list[str]) -> None:
        assert {result.sensitivity for result in plugin.screen(texts=texts)} <= set(Sensitivity)

    def test_masking_twice_changes_nothing(self, plugin: Any, texts: list[str]) -> None:
        once = [result.text for result in plugin.screen(texts=texts)]
        assert [result.text for result in plugin.screen(texts=once)] == once

    def test_reports_a_secret_without_repeating_it(self, plugin: Any, secret: str | None) -> None:
        if secret is None:
            pytest.skip("This screen masks nothing.")
        (result,) = plugin.screen(texts=[f"Deploy with {secret} today."])
        assert result.findings
        assert secret not in repr(result)
        assert result.text.startswith("Deploy with ")
        assert result.text.endswith(" today.")
