"""The `swarmwsd` command: arguments and display.

Each command is a module with `configure(parser)` and `run(args)`, imported when it is asked for.
"""

from swarmwsd.cli.frame import main

__all__ = ["main"]
