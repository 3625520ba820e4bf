"""The browser playground: a server that steps and draws worlds, and a page that shows them."""
