"""Bot processes and the gRPC client."""
