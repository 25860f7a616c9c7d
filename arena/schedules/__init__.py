"""Who meets whom, on which deal, and in what order."""
