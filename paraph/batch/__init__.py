"""Many files in one call, from a manifest or a folder. A bad one is reported and stops no other."""
