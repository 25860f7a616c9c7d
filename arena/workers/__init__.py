"""Jobs, and the workers that play them."""
