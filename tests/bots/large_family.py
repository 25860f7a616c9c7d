"""Starts idle children that share a large list with it. They end when it does."""

import multiprocessing
import os

from arena.sdk import read_params

WORDS = 250 * 2**20 // 8
params = read_params(children=28, copy_after=0)
weights = [0] * WORDS


def idle():
    parent = multiprocessing.parent_process()
    if params["copy_after"]:
        parent.join(params["copy_after"])
        for at in range(0, WORDS, os.sysconf("SC_PAGESIZE") // 8):
            weights[at] = 1
    parent.join(300)


for _ in range(params["children"]):
    multiprocessing.get_context("fork").Process(target=idle, daemon=True).start()
