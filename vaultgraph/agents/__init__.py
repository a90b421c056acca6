"""Connects agents and git to a vault: the skill, the MCP server, the guard and the git hooks."""
