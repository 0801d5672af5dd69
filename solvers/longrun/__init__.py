"""Runs that take hours: they show where they are, survive a crash, and use a cluster.

The *ledger* holds the cubes that are still to be searched, and what the others came to. The
*scheduler* hands them out as *orders* to a *crew* of threads or of Dask workers, and enters each
*report* in one step. So at any moment the total and the open cubes hold every solution once, and
a *checkpoint* is simply a ledger on disk.
"""
