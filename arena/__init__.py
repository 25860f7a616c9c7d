"""A tournament harness for programmable bots.

Every Python bot imports this package as it starts, so nothing is loaded here.
"""
