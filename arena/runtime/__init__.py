"""A running bot: its process, its gRPC client and its watchdog."""
