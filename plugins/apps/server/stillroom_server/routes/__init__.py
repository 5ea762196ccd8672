"""The routes, by topic. Each turns a request into calls on `Stillroom`, and their results into a reply."""
