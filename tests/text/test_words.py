import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillroom.text import script, terms


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("She bought the paintings", "buys a painting"),
        ("Huế", "HUE"),
        ("Ana’s children", "ana child"),
        ("favourite colours", "favorite color"),
        ("ＡＢＣ１２", "abc12"),
    ],
)
def test_forms_of_a_word_give_one_term(one, other):
    assert terms(one) == terms(other)


def test_an_identifier_gives_itself_and_its_parts():
    assert terms("(QX-7731)") == ("qx-7731", "qx", "7731")
    assert terms("parseHeader") == ("parseheader", "pars", "header")


def test_unspaced_scripts_give_characters_and_pairs():
    assert set(terms("用vim写代码")) == {"用", "vim", "写", "代", "码", "写代", "代码"}


def test_stop_words_count_only_alone_or_as_acronyms():
    assert terms("Tell us about it") == ("tell",)
    assert terms("IT in the US") == ("it", "us")
    assert terms("To be or not") == ("to", "be", "or", "not")


@pytest.mark.parametrize(("text", "name"), [("Café", "latin"), ("用 vim 写代码", "han"), ("Привет, Bob", "other")])
def test_script(text, name):
    assert script(text) == name


@settings(derandomize=True, deadline=None)
@given(st.text().filter(str.split))
def test_any_text_has_short_terms(text):
    assert terms(text)
    assert all(0 < len(term) <= 64 for term in terms(text))
