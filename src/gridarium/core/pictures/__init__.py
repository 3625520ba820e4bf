"""Pictures of a world: what they frame, how they are drawn, and how a notebook shows them."""
