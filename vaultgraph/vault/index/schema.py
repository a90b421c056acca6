"""Defines the index's tables."""

# Raise this with any change to the tables, or to how a note is read or its text is cut.
VERSION = 4
SCHEMA = """
CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value TEXT);
-- `node` is the node that the note counts as; `wants` are the names and ids that its links need.
CREATE TABLE IF NOT EXISTS notes (
    number INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp TEXT, own_id TEXT, node TEXT, problem TEXT,
    card BLOB, wants TEXT
);
CREATE INDEX IF NOT EXISTS notes_node ON notes (node);
CREATE TABLE IF NOT EXISTS records (note INTEGER PRIMARY KEY, record BLOB);
-- A view that the user has written in is here, so that search finds it, but is not in `nodes`.
CREATE TABLE IF NOT EXISTS all_nodes (
    note INTEGER PRIMARY KEY, id TEXT, label TEXT, kind TEXT, path TEXT, source_root TEXT,
    source_file TEXT, place TEXT, also_in TEXT, authors TEXT, year INTEGER, orphaned INTEGER,
    added TEXT, date TEXT
);
CREATE INDEX IF NOT EXISTS nodes_id ON all_nodes (id);
CREATE VIEW IF NOT EXISTS nodes AS SELECT * FROM all_nodes WHERE kind NOT IN ('view', 'topic');
CREATE TABLE IF NOT EXISTS sources (note INTEGER, root TEXT, path TEXT);
CREATE INDEX IF NOT EXISTS sources_note ON sources (note);
CREATE TABLE IF NOT EXISTS members (note INTEGER, node TEXT, topic INTEGER);
CREATE INDEX IF NOT EXISTS members_note ON members (note);
CREATE INDEX IF NOT EXISTS members_node ON members (node);
CREATE TABLE IF NOT EXISTS names (note INTEGER, name TEXT, rank INTEGER);
CREATE INDEX IF NOT EXISTS names_name ON names (name);
CREATE INDEX IF NOT EXISTS names_note ON names (note);
-- `verdict` is '', 'confirmed' or 'rejected'. `via` is the target before any merge.
CREATE TABLE IF NOT EXISTS all_links (
    note INTEGER, source TEXT, target TEXT, relation TEXT, confidence TEXT, origin TEXT,
    source_root TEXT, source_file TEXT, place TEXT, quote TEXT, verdict TEXT, via TEXT
);
CREATE INDEX IF NOT EXISTS links_note ON all_links (note);
CREATE INDEX IF NOT EXISTS links_source ON all_links (source);
CREATE INDEX IF NOT EXISTS links_target ON all_links (target);
CREATE VIEW IF NOT EXISTS links AS SELECT * FROM all_links WHERE verdict != 'rejected';
CREATE TABLE IF NOT EXISTS passages (
    number INTEGER PRIMARY KEY, note INTEGER, title TEXT, text TEXT, heading TEXT, place TEXT,
    line INTEGER, role TEXT
);
CREATE INDEX IF NOT EXISTS passages_note ON passages (note);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    text, heading, title, content = '', tokenize = 'porter unicode61 remove_diacritics 2'
)
"""
