"""What entrants send, from the upload to its results."""
