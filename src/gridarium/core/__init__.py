"""What every world stands on: the contract, settings, errors, kernels and files."""
