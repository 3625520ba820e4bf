"""The ways to bring Wfc's older snapshots up to date, with the frozen data that they need."""
