"""The directories that sessions write to and briefings read."""

SESSIONS = "/sessions"
PROFILE = "/user/profile"
PREFERENCES = "/user/preferences"
ENTITIES = "/user/entities"
EVENTS = "/user/events"
CASES = "/agent/cases"
PATTERNS = "/agent/patterns"
