"""`python -m regelwerk`."""

from regelwerk.cli.main import main

main()
