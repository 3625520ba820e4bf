"""Life without edges: a quadtree of cells, and two engines that advance it."""
