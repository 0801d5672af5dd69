"""The batch kernels on an NVIDIA GPU. The search is the same; only the target differs.

driver   the card, its memory and its launches
warps    describes a kernel so that the 32 threads of a *warp* play its vector, and writes PTX
sharing  gives each warp a search of its own, and moves states to those that fall idle

`runner/card.py` makes these a set of workers.
"""
