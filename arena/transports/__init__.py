"""The ways in which a turn can reach a running bot."""

from arena.model.settings import TransportName
from arena.transports.interface import Transport
from arena.transports.stdio.transport import Stdio
from arena.transports.uci.transport import Uci


def transport_named(name: TransportName) -> type[Transport]:
    if name == "stdio":
        return Stdio
    if name == "uci":
        return Uci
    from arena.transports.grpc.transport import Grpc  # Its library is slow to load.

    return Grpc
