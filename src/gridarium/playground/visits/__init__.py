"""One page's dealings with the server: the commands that it sends, and what it is told to show."""
