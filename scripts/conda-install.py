"""Usage: conda-install.py PREFIX CHANNEL PACKAGE...

Installs conda packages for the Dockerfile. Neither Debian nor PyPI has a conda command, so this
calls rattler, the conda project's library.
"""

import asyncio
import sys

import rattler


async def install(prefix: str, channel: str, *packages: str) -> None:
    platform = rattler.VirtualPackage.detect()
    records = await rattler.solve([channel], packages, virtual_packages=platform)
    await rattler.install(records, prefix, show_progress=False)


asyncio.run(install(*sys.argv[1:]))
