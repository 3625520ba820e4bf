"""`python -m gridarium`, which is the same program as `gridarium`."""

from gridarium.cli.main import main

if __name__ == "__main__":
    main()
