"""A bot written from the .proto files alone, which can break the protocol in a chosen way.

It uses stubs that lie beside it, if there are any, and never the SDK.
"""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import grpc

from arena.wire.v1 import bot_pb2 as pb

TRICK = sys.argv[1]


def describe(request, context):
    return pb.DescribeResponse(
        protocol_version=2 if TRICK == "version" else 1,
        games=["chess"] if TRICK == "chess" else [],
        max_batch=4 if TRICK == "first-of-batch" else 1,
    )


def reply(turns):
    choices = [pb.Choice(turn_id=turn.id, index=len(turn.legal) - 1) for turn in turns]
    if turns:
        match TRICK:
            case "no-choice":
                choices = []
            case "first-of-batch":
                choices = choices[:1]
            case "no-index":
                choices[0].ClearField("index")
            case "out-of-range":
                choices[0].index += 1
            case "wrong-turn":
                choices[0].turn_id += 7
            case "garbage":
                return b"\xff" * 40
            case "huge":
                return b"\x7a\x80\x80\x40" + bytes(2**20)  # an unknown field of 1 MiB
            case "late":
                time.sleep(1.5)
    return pb.PlayResponse(choices=choices).SerializeToString()


def play(requests, context):
    for request in requests:
        if TRICK == "hang-up" and request.turns:
            return
        if TRICK != "only-turns" or request.turns:
            yield reply(request.turns)
        if TRICK == "twice" and request.turns:
            yield reply(request.turns)


methods = {
    "Describe": grpc.unary_unary_rpc_method_handler(
        describe, pb.DescribeRequest.FromString, pb.DescribeResponse.SerializeToString
    ),
    "Play": grpc.stream_stream_rpc_method_handler(play, pb.PlayRequest.FromString),
}
service = "Bot" if TRICK == "other-service" else "arena.wire.v1.BotService"
server = grpc.server(
    ThreadPoolExecutor(4), [grpc.method_handlers_generic_handler(service, methods)]
)
server.add_insecure_port("127.0.0.1:0" if TRICK == "elsewhere" else os.environ["ARENA_LISTEN"])
server.start()
print("stubs from", pb.__file__, "SDK loaded:", "arena.sdk" in sys.modules)
server.wait_for_termination(timeout=120)
