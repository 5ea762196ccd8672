"""Stillroom: a memory layer for AI agents."""
from stillroom.hooks import hookimpl
from stillroom.options import option
