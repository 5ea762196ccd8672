"""A token count that needs no vocabulary."""


def count_tokens(text: str) -> int:
    """Estimate a text's tokens, erring high against o200k_base."""
    return (len(text.encode()) + 2) // 3
