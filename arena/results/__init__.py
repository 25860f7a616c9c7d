"""Rankings and checks that are computed from a stored run."""
