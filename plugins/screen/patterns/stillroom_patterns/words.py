"""Words that tell talk about a password from the password itself."""

LINKS = ("is", "was", "will be", "should be", "has been", "remains", "becomes", "became")

ORDINARY = frozenset(
    """
    a about above absent absurd after again all almost already also always an and another any anything as at awful
    back bad before behind being below better between blank both broken but by case chosen clear common complex
    confidential correct crucial current dead default different difficult done due easier easy either else empty
    enough entirely eight essential even ever everything false far fine five for forgotten four from given gone good
    great hard harder her here hers hidden his how identical if important in inactive incorrect insecure inside into
    invalid is it its just kept known last least left legit less like live long longer lost made mandatory many me
    mine more most much must my necessary neither never new next nil nine no none nonsense not nothing now null of off
    often ok okay old on once one only optional or other our ours out over part per plain plaintext poor present
    pretty private public put quite random rather read ready reset right safe same secure see sensitive sent set
    seven short shorter shown similar simple six so some something somewhere stale still stolen strong stronger
    stupid such taken temporary ten terrible than that the their theirs them then there these they this those three
    tbd to todo too tricky true twelve two unchanged undefined under unique unknown unsafe unset up us valid very via
    weak weaker weird well what whatever when where which who why with within without worse written wrong yes you
    your yours active ask check use enter choose contact click minimum maximum min max cleartext obsolete garbage
    """.split()
)
"""What follows "the password is" in a remark about it."""

ORDINARY_ENDINGS = ("ed", "ing", "ly", "able", "ible", "less", "ful", "ous", "ive", "ical", "ory")

TECHNICAL = frozenset(
    """
    1password aes aes128 aes256 any argon2 argon2i argon2d argon2id ascii base32 base64 bcrypt bitwarden bool boolean
    bytes char ed25519 hash hmac hs256 int integer keepass keepassxc lastpass md5 number oauth oauth2 pbkdf2 rs256
    scrypt secretstr secretbytes sha1 sha256 sha512 str string text utf8 varchar x509 2fa mfa totp
    wpa2 wpa3 fido2 keychain vault
    """.split()
)
"""Types, algorithms and products, without hyphens."""

NAMES = frozenset("credential key pass passphrase passwd password pw pwd secret token".split())
"""A variable with one of these among its parts holds a credential; it is not one."""

UNITS = ("char", "digit", "letter", "byte", "bit", "day", "week", "month", "year", "word", "symbol", "位", "个", "天")
