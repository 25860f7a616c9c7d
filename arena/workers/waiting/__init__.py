"""Playing many games at once, each on its own thread, with bots that wait on a service."""
