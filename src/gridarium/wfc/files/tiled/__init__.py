"""The maps of the Tiled editor: reading one as an example, and writing an output as one."""
