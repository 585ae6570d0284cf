"""Remakes the shipped networks from a corpus. Needs the `train` extra."""
