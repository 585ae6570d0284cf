"""The whole line on one machine, without containers."""
