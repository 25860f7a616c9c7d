"""A run as a static site: `content` gathers it, `pages` renders it, and `folder` writes it."""
