"""Merges copies of tweets, and links replies, quotes and screenshots."""
