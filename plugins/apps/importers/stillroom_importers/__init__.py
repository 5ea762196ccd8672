"""Adds files to Stillroom, imports notes and chats, and exports it all."""
