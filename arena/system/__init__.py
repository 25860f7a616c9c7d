"""The operating system: cores, processes, folders and sockets."""
