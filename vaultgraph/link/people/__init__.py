"""Makes notes for people, and links works to their authors."""
