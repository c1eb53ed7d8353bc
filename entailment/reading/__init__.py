"""Users' files as they really save them: lists, prose, Markdown, tables and JSON."""
