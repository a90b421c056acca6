"""Writes Home, the report, the topics and the other notes about the vault."""
