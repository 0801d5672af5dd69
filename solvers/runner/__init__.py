"""Spreads one plan's search over threads, a GPU or a cluster, and keeps it in a checkpoint.

The *agenda* holds the cubes that are still to be searched. It turns them into *orders*, and
splits a cube only once a slice of work has shown the need. *Workers* carry the orders out. Each
*report* is saved in one step, so the total and the open cubes always hold every solution once.

Start with `runner.py`.
"""
