"""Updates existing notes without losing the user's edits."""
