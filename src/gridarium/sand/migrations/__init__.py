"""How Sand's older snapshots are brought up to date: a module for each earlier format."""
