"""Links any text that names a paper to that paper."""
