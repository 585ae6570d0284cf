"""The programs: the command line, and the roles that make up the line."""
