"""How Sand's older snapshots are brought up to date."""
