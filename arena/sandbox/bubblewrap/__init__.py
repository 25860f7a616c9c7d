"""The sandbox made of namespaces, which gives a command a machine of its own."""
