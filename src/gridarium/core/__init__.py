"""What every world stands on. `world.py` is the contract, and all else here serves it."""
