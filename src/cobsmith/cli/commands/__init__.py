"""One module a command, named after it, defining `command`, and listed in `overview.py`.

`cobsmith --help` imports every module here. So an operation that needs numpy, asyncio, watchfiles
or the web server is imported inside its command.
"""
