"""Evidence about a host. Each source turns one kind of it into Reports."""
