"""The `absa` command. It imports the library only once a command runs."""
