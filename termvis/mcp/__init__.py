"""The MCP server, by which a host reaches the soul of its own pane.

A host runs the `front`, which is small. It hands its input and output to the `shared` server, which has the SDK loaded
and forks a worker for each host. The worker runs `server`, as the front does itself where it may not share.
"""
