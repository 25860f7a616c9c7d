"""The main protocol: a gRPC stream, on a Unix socket or on TCP."""
