"""Servers on loopback that add the host's credentials to a build's downloads.

A build gets a relay's address, which is of no use once the build has ended.
"""
