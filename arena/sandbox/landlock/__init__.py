"""The sandbox that needs no privilege: Landlock guards files, and a seccomp filter the rest."""
