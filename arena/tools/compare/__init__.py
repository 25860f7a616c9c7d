"""Testing whether a new bot is better than an old one."""
