"""What Redis holds. All of it can be rebuilt, so nothing is lost if Redis comes back empty or outdated."""
