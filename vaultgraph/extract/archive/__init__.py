"""Opens zip containers, such as Office files, EPUB books and Twitter archives."""
