"""Installs from conda-forge without a conda: conda.py PREFIX PACKAGE..."""

import asyncio
import os
import sys

import rattler


async def create(prefix: str, packages: list[str]) -> None:
    system = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=system)
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(create(sys.argv[1], sys.argv[2:]))
    # rattler's threads can crash an interpreter that shuts down in the usual way.
    os._exit(0)
