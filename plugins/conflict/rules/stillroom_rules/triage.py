from stillroom_rules.claims import LONGEST


def reach(text):
    return 0.25


def hopeless(a, b, c):
    return max(len(a), len(b)) > LONGEST
